-- The few globals of Tabletop Simulator that the script uses. `game.py` is the other end of the pipe:
-- it sends a line of Lua at a time, and gets a line of JSON for each thing that the script does.

local function emit(fields)
  io.write(json.serialize(fields), "\n")
  io.flush()
end

function DECODED(by, text)
  emit({ decode = text, by = by })
  return RUN(io.read())
end

-- The game's own library is slow. Its `encode`, which is left out here, mangles text.
JSON = { decode = function(text) return DECODED("JSON", text) end }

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

dofile(SCRIPT)
for line in io.lines() do
  emit({ done = RUN(line) or false })
end
