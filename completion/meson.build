install_data('tally.bash',
  rename: 'tally',
  install_dir: get_option('datadir') / 'bash-completion/completions',
)
install_data('_tally', install_dir: get_option('zsh_completions'))
