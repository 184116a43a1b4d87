! Named regions for Fortran. Compile this file with the program, and link with -ltally:
!
!   use tally
!   call tally_region_begin('solve')
!   call tally_region_end('solve')
!
! It is installed as source, since no two compilers read each other's modules.
module tally
  use, intrinsic :: iso_c_binding, only: c_char, c_int, c_null_char
  implicit none
  private
  public :: tally_region_begin, tally_region_end

  interface
    integer(c_int) function begin_in_c(name) bind(c, name='tally_region_begin')
      import :: c_char, c_int
      character(kind=c_char), intent(in) :: name(*)
    end function
    integer(c_int) function end_in_c(name) bind(c, name='tally_region_end')
      import :: c_char, c_int
      character(kind=c_char), intent(in) :: name(*)
    end function
  end interface

contains

  ! Blanks at the end of a name are dropped. `status` gets 0, or a negative code for misuse.
  recursive subroutine tally_region_begin(name, status)
    character(len=*), intent(in) :: name
    integer, intent(out), optional :: status
    character(len=len(name) + 1, kind=c_char) :: terminated
    integer :: code

    call terminate(name, terminated)
    code = begin_in_c(terminated)
    if (present(status)) status = code
  end subroutine

  recursive subroutine tally_region_end(name, status)
    character(len=*), intent(in) :: name
    integer, intent(out), optional :: status
    character(len=len(name) + 1, kind=c_char) :: terminated
    integer :: code

    call terminate(name, terminated)
    code = end_in_c(terminated)
    if (present(status)) status = code
  end subroutine

  ! Without trim() and //, which allocate.
  recursive subroutine terminate(name, terminated)
    character(len=*), intent(in) :: name
    character(len=*, kind=c_char), intent(out) :: terminated
    integer :: last

    last = len_trim(name)
    terminated(1:last) = name(1:last)
    terminated(last + 1:last + 1) = c_null_char
  end subroutine

end module
