-- Starts `fsm lsp` for definitions, scripts and the configuration. One server serves them all.
local client

vim.api.nvim_create_autocmd({ "BufReadPost", "BufNewFile" }, {
  pattern = { "*.fsm.yaml", "*.fsm.yml", "*.fsm.json", "*.sim", "fsm.config.yaml" },
  callback = function(event)
    local config = { name = "fsm", cmd = { "fsm", "lsp" }, root_dir = vim.fn.getcwd() }
    if vim.lsp.start then
      vim.lsp.start(config, { bufnr = event.buf })
    else
      client = client or vim.lsp.start_client(config)
      vim.lsp.buf_attach_client(event.buf, client)
    end
  end,
})
