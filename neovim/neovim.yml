# What selene needs to know of Neovim.
globals:
  vim:
    any: true
