-- The few globals of Tabletop Simulator that the script uses. `game.py` is the other end of the pipe:
-- it sends a line of Lua at a time, and gets a line of JSON for each thing that the script does.

-- With the game's quirks: an empty table is `[]`, and 5 is `5.0`.
local function encode(value)
  if type(value) == "string" then
    return '"' .. value:gsub('[%c"\\]', function(mark) return ("\\u%04x"):format(mark:byte()) end) .. '"'
  elseif type(value) == "number" then
    return ("%.1f"):format(value)
  elseif type(value) ~= "table" then
    return tostring(value)
  end
  local parts, is_list = {}, next(value) == nil or value[1] ~= nil
  for key, item in (is_list and ipairs or pairs)(value) do
    table.insert(parts, (is_list and "" or encode(key) .. ":") .. encode(item))
  end
  return (is_list and "[%s]" or "{%s}"):format(table.concat(parts, ","))
end

local function emit(fields)
  io.write(encode(fields), "\n")
  io.flush()
end

CALLBACKS = {}

local function later(callback)
  table.insert(CALLBACKS, callback)
  return #CALLBACKS
end

JSON = { encode = encode }
WebRequest = {}
Wait = {}

function JSON.decode(text)
  emit({ decode = text })
  return assert(load("return " .. io.read()))()
end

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
