-- The few globals of Tabletop Simulator that the script uses. `game.py` is the other end of the pipe:
-- it sends a line of Lua at a time, and gets a line of JSON for each thing that the script does.

local find, gsub = string.find, string.gsub

local function encode(value, quote, empty)
  if type(value) == "string" then
    return '"' .. quote(value) .. '"'
  elseif type(value) ~= "table" then
    return tostring(value)
  elseif next(value) == nil then
    return empty
  end
  local parts, is_list = {}, value[1] ~= nil
  for key, item in (is_list and ipairs or pairs)(value) do
    table.insert(parts, (is_list and "" or encode(key, quote) .. ":") .. encode(item, quote, empty))
  end
  return (is_list and "[%s]" or "{%s}"):format(table.concat(parts, ","))
end

local function escape(text)
  return (gsub(text, '[%c"\\]', function(mark) return ("\\u%04x"):format(mark:byte()) end))
end

local function emit(fields)
  io.write(encode(fields, escape, "{}"), "\n")
  io.flush()
end

-- MoonSharp's patterns ---------------------------------------------------------------------------------

-- Calls `change(low byte, character)` for each character past Latin-1, and puts in what it returns.
local function each_wide(text, change)
  return (gsub(text, "[\196-\244][\128-\191]+", function(wide)
    local high, low = wide:byte(-2, -1)
    return change(string.char(high % 4 * 64 + low % 64), wide)
  end))
end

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
    local seen = each_wide(text, function(low, wide) return find(low, pattern) and low or wide end)
    return real(seen, pattern, third, is_plain)
  end
end

-- The two JSON libraries -------------------------------------------------------------------------------

local function decoded(by, text)
  emit({ decode = text, by = by })
  return assert(load(io.read()))()
end

NULL = io.stdout

-- The game's, written in Lua: it escapes by a pattern, and decodes slowly.
JSON = {
  encode = function(value)
    local function mangle(low, wide) return find(low, '[%c"\\]') and "?" or wide end
    return encode(value, function(text) return escape(each_wide(text, mangle)) end, "[]")
  end,
  decode = function(text) return decoded("JSON", text) end,
}

-- MoonSharp's own. `game.py` has what its parser refuses.
json = {
  serialize = function(value)
    return encode(value, function(text) return (gsub(escape(text), "/", "\\/")) end, "{}")
  end,
  parse = function(text) return decoded("json", text) end,
}

-- The game ---------------------------------------------------------------------------------------------

CALLBACKS = {}

local function later(callback)
  table.insert(CALLBACKS, callback)
  return #CALLBACKS
end

WebRequest = {}
Wait = {}

function WebRequest.custom(url, method, download, data, headers, callback)
  assert(download == true and type(data) == "string")
  emit({ callback = later(callback), url = url, method = method, data = data, headers = headers })
end

function Wait.time(callback, seconds)
  emit({ callback = later(callback), seconds = seconds })
end

function printToColor(text, color, tint)
  assert(type(text) == "string" and type(color) == "string" and #tint == 3)
  emit({ text = text, to = color })
end

function printToAll(text, tint)
  printToColor(text, "all", tint)
end

local function figure(fields)
  local function getter(name)
    return function() return fields[name] or "" end
  end
  return {
    getGUID = getter("guid"),
    getName = getter("name"),
    getDescription = getter("description"),
    getGMNotes = getter("notes"),
  }
end

function CHAT(message, sender)
  function sender.getSelectedObjects()
    local figures = {}
    for index, fields in ipairs(sender.selected) do
      figures[index] = figure(fields)
    end
    return figures
  end
  if onChat(message, sender) ~= false then
    emit({ text = message, to = "all" })
  end
end

dofile(arg[1])
for line in io.lines() do
  emit({ done = assert(load(line))() or false })
end
