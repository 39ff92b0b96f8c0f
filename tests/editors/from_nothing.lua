-- Writes a machine into an empty file with what the server offers, and mends it by code actions.
local PATIENCE = 20000

local function text()
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, false), "\n")
end

local function request(method, params)
  local answers = assert(vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, PATIENCE))
  local _, answer = next(answers)
  assert(not answer.error, vim.inspect(answer.error))
  return answer.result
end

local function at(line, character)
  local position = { line = line, character = character }
  return { textDocument = { uri = vim.uri_from_bufnr(0) }, position = position }
end

local function at_the_end()
  local last = vim.api.nvim_buf_line_count(0)
  return at(last - 1, #vim.fn.getline(last))
end

local function type_in(keys)
  local place = at_the_end().position
  vim.api.nvim_buf_set_text(0, place.line, place.character, place.line, place.character, vim.split(keys, "\n"))
end

local function pick(label)
  for _, item in ipairs(request("completion", at_the_end())) do
    if item.label == label then
      return vim.lsp.util.apply_text_edits({ item.textEdit }, 0, "utf-16")
    end
  end
  error(label .. " is not offered at the end of:\n" .. text())
end

-- What stands between angle brackets is picked from the completions, and the rest is typed.
local function write(keys)
  for typed, label in (keys .. "<>"):gmatch("(.-)<([%a_(]*)>") do
    type_in(typed)
    if label ~= "" then
      pick(label)
    end
  end
end

local function finding(rule)
  local function find()
    return vim.tbl_filter(function(it)
      return (it.code or it.user_data.lsp.code) == rule
    end, vim.diagnostic.get(0))[1]
  end
  assert(vim.wait(PATIENCE, find), "no " .. rule .. " in:\n" .. text())
  return find()
end

local function mend(rule, title)
  local params = at(finding(rule).lnum, 0)
  params.range, params.context = { start = params.position, ["end"] = params.position }, { diagnostics = {} }
  for _, action in ipairs(request("codeAction", params)) do
    if action.title == title then
      vim.lsp.util.apply_workspace_edit(action.edit, "utf-16")
      -- An answer from the thread that proves comes after the diagnostics of the new text.
      return request("hover", at(0, 0))
    end
  end
  error(title .. " is not offered for " .. rule .. " in:\n" .. text())
end

local function main()
  vim.cmd("edit hero.fsm.yaml")
  finding("missing-initial")
  write("<initial>idle\n<params>{speed: <float>, jump: <button>}\n<states>[idle, run]\n<transitions>")
  write("\n  - {<from><idle>, <when><speed> > 10, <to><run>}")
  write("\n  - {<from><run>, <when><speed> < 12, <to>idel}")
  write("\n  - {<from>[<idle>, <run>], <when><pressed(><jump>), <to>air}")
  write("\n  - {<from>air, <after>400, <to><idle>}")
  mend("unknown-state", "Write `idle`")
  mend("unknown-state", "Declare the state `air`")
  mend("flicker", "Save the witness as hero-flicker.sim")
  mend("flicker", "Take run → idle only when `speed <= 10`")
  mend("missing-unit", "Write `400ms`")
  mend("lost-press", "Move the transitions on `pressed(jump)` above idle → run")
  assert(vim.wait(PATIENCE, function()
    return #vim.diagnostic.get(0) == 0
  end), vim.inspect(vim.diagnostic.get(0)))

  vim.cmd("silent wall")
  local params = at(0, 10)
  params.newName = "stand"
  vim.lsp.util.apply_workspace_edit(request("rename", params), "utf-16")
  vim.cmd("silent wall")
end

local has_passed, failure = pcall(main)
io.stderr:write(has_passed and "" or failure .. "\n")
vim.cmd(has_passed and "qall!" or "cquit")
