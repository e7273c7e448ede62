-- Makes Lua 5.2 fail where the game's interpreter, MoonSharp 2.0, does. It is loaded before `stand_in.lua`.

local find, gsub, match = string.find, string.gsub, string.match

-- Patterns ---------------------------------------------------------------------------------------------

-- Stricter than the game, where some patterns that repeat get through longer texts.
local SHORTEST_TOO_COMPLEX = 13

for _, name in ipairs({ "find", "match", "gmatch", "gsub" }) do
  local real = string[name]
  string[name] = function(text, pattern, third, is_plain)
    if name == "find" and is_plain then
      return real(text, pattern, third, true)
    end
    if #text >= SHORTEST_TOO_COMPLEX and find(gsub(pattern, "%%.", "x"), "[*+?-]") then
      error("pattern too complex", 2)
    end
    -- Of a character past Latin-1, a pattern sees the low byte.
    local seen = gsub(text, "[\196-\244][\128-\191]+", function(wide)
      local high, low = wide:byte(-2, -1)
      low = string.char(high % 4 * 64 + low % 64)
      return find(low, pattern) and low or wide
    end)
    return real(seen, pattern, third, is_plain)
  end
end

-- Tables -----------------------------------------------------------------------------------------------

-- A table keeps a key that is set to nil. Stricter than the game, which drops it when another is added.
-- Lua reports no write to a key that a table has, so named fields are kept beside it.
function TABLE(made, ...)
  local fields, names, is_named = {}, {}, {}
  local function write(_, key, value)
    if type(key) ~= "string" then
      return rawset(made, key, value)
    elseif not is_named[key] then
      is_named[key], names[#names + 1] = true, key
    end
    fields[key] = value
  end
  local function move(name)
    write(made, name, made[name])
    made[name] = nil
  end
  for _, name in ipairs({ ... }) do
    move(name)
  end
  for key in next, made do
    if type(key) == "string" then
      move(key)
    end
  end
  local function each()
    return coroutine.wrap(function()
      for key, value in next, made do
        coroutine.yield(key, value)
      end
      for _, name in ipairs(names) do
        if fields[name] ~= nil then
          coroutine.yield(name, fields[name])
        end
      end
    end)
  end
  return setmetatable(made, { __index = fields, __newindex = write, __pairs = each, names = names })
end

local function token_at(source, at)
  local quote = match(source, "^[\"']", at)
  if not quote then
    return match(source, "^%-%-[^\n]*", at) or match(source, "^%[%[.-%]%]", at) or source:sub(at, at)
  end
  local last = at + 1
  while source:sub(last, last) ~= quote do
    last = last + (source:sub(last, last) == "\\" and 2 or 1)
  end
  return source:sub(at, last)
end

-- Runs source in which each `{ a = 1 }` has become `TABLE({ a = 1 }, "a")`.
function RUN(source)
  local written, open, at = {}, {}, 1
  while at <= #source do
    local token = token_at(source, at)
    at = at + #token
    if token == "{" then
      table.insert(open, "")
    end
    local name = (token == "{" or token == ",") and #open > 0 and match(source, "^%s*([%a_][%w_]*)%s*=[^=]", at)
    if name then
      open[#open] = open[#open] .. ', "' .. name .. '"'
    end
    table.insert(written, token == "{" and "TABLE({" or token == "}" and "}" .. table.remove(open) .. ")" or token)
  end
  return assert(load(table.concat(written), "=script"))()
end

-- Its own JSON library ---------------------------------------------------------------------------------

-- Other control characters are written as they are, which is no JSON.
local ESCAPES = {
  ["\\"] = "\\\\", ["/"] = "\\/", ['"'] = '\\"',
  ["\f"] = "\\f", ["\b"] = "\\b", ["\n"] = "\\n", ["\r"] = "\\r", ["\t"] = "\\t",
}

local function serialize(value)
  if type(value) == "string" then
    return '"' .. gsub(value, '[%c"\\/]', ESCAPES) .. '"'
  elseif type(value) ~= "table" then
    return (value == nil or value == NULL) and "null" or tostring(value)
  end
  local parts = {}
  for index = 1, #value do
    parts[index] = serialize(value[index])
  end
  if #value > 0 then
    return "[" .. table.concat(parts, ",") .. "]"
  end
  for _, name in ipairs(getmetatable(value).names) do
    table.insert(parts, serialize(name) .. ":" .. serialize(value[name]))
  end
  return "{" .. table.concat(parts, ",") .. "}"
end

NULL = io.stdout

-- `game.py` has what the parser refuses.
json = { serialize = serialize, parse = function(text) return DECODED("json", text) end }

function dofile(path)
  return RUN(assert(io.open(path)):read("*a"))
end
