! gfortran $(pkg-config --variable=fortran_module tally) regions.f90 $(pkg-config --libs tally)
program regions
  use tally
  implicit none
  real(8), allocatable :: field(:)

  allocate(field(4000000))
  call tally_region_begin('fill')
  call random_number(field)
  call tally_region_end('fill')
  print '(a,f4.1)', 'The mean is', sum(field) / size(field)
end program
