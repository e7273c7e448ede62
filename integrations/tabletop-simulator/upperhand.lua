-- Upperhand for Tabletop Simulator. Paste this into the Global script, and type `!uh help` in the chat.

-- Whether players may type what their own dice showed. The GM always may.
local TABLE_ROLLS = false

local PREFIX = "!uh"
local WAIT_SECONDS = 20
local RETRY_SECONDS = 2
local MOST_SENDS = 3
local MOST_WAITS = 15
-- The game's JSON decoder is slow, and holds up the table while it runs.
local POSTS_PER_PAGE = 50

local STORY, PROMPT, TROUBLE = { 1, 1, 1 }, { 1, 0.85, 0.4 }, { 1, 0.4, 0.4 }

local HELP = [[
Host: !uh connect ADDRESS KEY
GM, with figures selected: !uh start | simulate
GM: !uh auto (exchange, round or contest) | undo | end | note TEXT
Anyone: !uh initiative | act TARGET | react | push POINTS | pass | yield
Add choices after commas: !uh act Orc, attack: Axe, effort: 2, roll: 3 5 2]]

-- Not saved, because save files are shared: { address, key }.
local server
-- Saved: { id, after = the last event told, players = seat colour by contestant }.
local contest
-- Of this sitting: { awaiting, names, tokens, version }. A new one makes older requests' answers void.
local sitting

-- Text ---------------------------------------------------------------------------------------------------

-- The chat reads brackets as colours and styles.
local function plain(text)
  return (tostring(text):gsub("[%[{<]", "("):gsub("[%]}>]", ")"))
end

local function announce(text, tint)
  printToAll(plain(text), tint)
end

local function tell(color, text)
  printToColor(plain(text), color, TROUBLE)
end

local function trim(text)
  return (text:gsub("^%s+", ""):gsub("%s+$", ""))
end

local function split(text, separator)
  local parts = {}
  for part in text:gmatch("[^" .. separator .. "]+") do
    if trim(part) ~= "" then
      table.insert(parts, trim(part))
    end
  end
  return parts
end

-- "Attack Axe: 1d8" gives "attack", "Axe" and "1d8".
local function field(line)
  local word, name, value = line:match("^([^%s:]+)([^:]*):(.*)$")
  if word then
    return word:lower(), trim(name), trim(value)
  end
end

-- Requests -----------------------------------------------------------------------------------------------

-- Calls `done(answer)`, or `failed(reason, passing)`: a passing failure may go away on another try.
local function request(path, body, key, done, failed)
  local headers = { Authorization = "Bearer " .. key, ["Content-Type"] = "application/json" }
  local address = server.address
  local method, data = body and "POST" or "GET", body and JSON.encode(body) or ""
  WebRequest.custom(address .. "/v1/" .. path, method, true, data, headers, function(reply)
    local status = reply.response_code or 0
    if status == 0 or (reply.text or ""):sub(1, 1) ~= "{" then
      return failed("No Upperhand server answers at " .. address .. ".", true)
    end
    local answer = JSON.decode(reply.text)
    if status < 300 then
      return done(answer)
    end
    failed(answer.detail, status == 429 or status >= 500)
  end)
end

-- A POST that is safe to send again. A refusal goes to the player of this colour.
local function post(color, path, body, key, done)
  -- The table's address tells apart two games whose `math.random` began from one seed.
  body.idempotency_key = string.format("%d %d %s", os.time(), math.random(1, 1000000000), tostring(body))
  local function send(sends)
    request(path, body, key, done, function(reason, passing)
      if not passing or sends == MOST_SENDS then
        return tell(color, reason)
      end
      Wait.time(function() send(sends + 1) end, RETRY_SECONDS)
    end)
  end
  send(1)
end

-- Figures ------------------------------------------------------------------------------------------------

local TRAITS = { skill = "skills", quality = "qualities", power = "powers" }
local SHEET_FIELDS = { armor = true, defense = true, substitute = true, hidden = true }

local function add(sheet, kind, name, value)
  sheet[kind] = sheet[kind] or {}
  sheet[kind][name] = value
end

-- A figure's sheet, side and player, from the lines of its description and its GM notes.
local function read_figure(figure)
  local sheet, side, player = { id = figure.getGUID(), name = trim(figure.getName()), attacks = {} }, nil, nil
  for _, line in ipairs(split(figure.getDescription() .. "\n" .. figure.getGMNotes(), "\r\n")) do
    local word, name, value = field(line)
    if word == "side" then
      side = value
    elseif word == "player" then
      player = value:lower()
    elseif word == "attack" then
      local parts = split(value, ",")
      local amount = tonumber(parts[1] or "") and "damage" or "dice"
      local attack = { name = name ~= "" and name or nil, [amount] = parts[1], skill = parts[2] }
      table.insert(sheet.attacks, attack)
    elseif TRAITS[word] then
      add(sheet, TRAITS[word], name, value)
    elseif SHEET_FIELDS[word] then
      sheet[word] = value
    elseif word then
      add(sheet, "attributes", trim(word .. " " .. name), value)
    end
  end
  return sheet, side or sheet.name, player
end

-- The set-up of the selected figures and who plays them, or nil.
local function read_selection(sender)
  local setup, sides, players = { ruleset = "dice", sides = {} }, {}, {}
  for _, figure in ipairs(sender.getSelectedObjects()) do
    local sheet, side, player = read_figure(figure)
    if sheet.name == "" then
      return tell(sender.color, "A selected object has no name. Name it, or deselect it.")
    end
    if not sides[side:lower()] then
      sides[side:lower()] = { name = side, contestants = {} }
      table.insert(setup.sides, sides[side:lower()])
    end
    table.insert(sides[side:lower()].contestants, sheet)
    sheet.control, players[sheet.id] = player and "manual" or "auto", player
    if sheet.qualities or sheet.powers then
      setup.ruleset = "cards"
    end
  end
  if #setup.sides < 2 then
    return tell(sender.color, "Select figures of two or more sides.")
  end
  return setup, players
end

-- Following ----------------------------------------------------------------------------------------------

local function prompt(awaiting)
  local name = sitting.names[awaiting.contestant or ""]
  local text = (name and name .. ": " or "") .. PREFIX .. " " .. awaiting.command
  if awaiting.command == "push" then
    return text .. " POINTS" .. (awaiting.behind and string.format(", %d behind", awaiting.behind) or "")
  end
  local targets = {}
  for _, id in ipairs(awaiting.targets or {}) do
    table.insert(targets, sitting.names[id])
  end
  return trim(text .. " " .. table.concat(targets, " | "))
end

local function show_state(state)
  local counts = {}
  for _, each in ipairs(state.contestants) do
    counts[each.name] = (counts[each.name] or 0) + 1
  end
  for _, each in ipairs(state.contestants) do
    sitting.names[each.id] = counts[each.name] > 1 and each.name .. " (" .. each.id .. ")" or each.name
  end
  sitting.awaiting, sitting.version = state.awaiting, state.version
  for _, awaiting in ipairs(state.awaiting) do
    announce(prompt(awaiting), PROMPT)
  end
end

-- Tells the table what a spectator may see, by long poll, until the contest ends.
local function follow(mine, token)
  local function again()
    if sitting == mine then
      follow(mine, token)
    end
  end
  local function get(path, done)
    request("contests/" .. contest.id .. path, nil, token, function(answer)
      if sitting == mine then
        done(answer)
      end
    end, function(reason, passing)
      if passing then
        Wait.time(again, RETRY_SECONDS)
      elseif sitting == mine then
        announce(reason, TROUBLE)
      end
    end)
  end
  local wait = sitting.version == contest.after and WAIT_SECONDS or 0
  get(string.format("/posts?after=%d&limit=%d&wait=%d", contest.after, POSTS_PER_PAGE, wait), function(page)
    for _, item in ipairs(page.items) do
      announce(item.content, STORY)
      contest.after = item.seq
    end
    if page.next or sitting.version == contest.after then
      return again()
    end
    get("", function(state)
      if state.version == contest.after then
        show_state(state)
        if state.status == "ended" then
          contest, sitting = nil, nil
          return
        end
      end
      again()
    end)
  end)
end

local function with_token(color, wanted, done)
  local mine, name = sitting, wanted.role .. color
  if mine.tokens[name] then
    return done(mine.tokens[name])
  end
  post(color, "contests/" .. contest.id .. "/tokens", wanted, server.key, function(issued)
    mine.tokens[name] = issued.token
    if sitting == mine then
      done(issued.token)
    end
  end)
end

local function sit(color)
  sitting = { awaiting = {}, names = {}, tokens = {} }
  with_token(color, { role = "spectator", read_only = true }, function(token) follow(sitting, token) end)
end

-- Commands -----------------------------------------------------------------------------------------------

local SETTING_UP = {}

function SETTING_UP.connect(sender, text)
  local words = split(text, "%s")
  if #words ~= 2 then
    return tell(sender.color, "Give the server's address and key: !uh connect http://127.0.0.1:8000 KEY")
  end
  server = { address = words[1]:gsub("/+$", ""), key = words[2] }
  request("me", nil, server.key, function()
    announce("Connected to Upperhand.", PROMPT)
    if contest then
      sit(sender.color)
    end
  end, function(reason) tell(sender.color, reason) end)
end

function SETTING_UP.start(sender)
  local setup, players = read_selection(sender)
  if setup then
    post(sender.color, "contests", setup, server.key, function(step)
      for _, warning in ipairs(step.warnings) do
        tell(sender.color, warning)
      end
      contest = { id = step.id, after = 0, players = players }
      sit(sender.color)
    end)
  end
end

function SETTING_UP.simulate(sender)
  local setup, waits = read_selection(sender), 0
  local function await(simulation)
    waits = waits + 1
    if simulation.result then
      for _, side in ipairs(simulation.result.sides) do
        local line = string.format("%s wins %.1f %%", side.name, 100 * side.win_rate)
        printToColor(plain(line), sender.color, STORY)
      end
      printToColor(plain(simulation.result.verdict.text), sender.color, STORY)
    elseif waits <= MOST_WAITS and (simulation.status == "queued" or simulation.status == "running") then
      local path = string.format("simulations/%s?wait=%d", simulation.id, WAIT_SECONDS)
      request(path, nil, server.key, await, function(reason) tell(sender.color, reason) end)
    else
      tell(sender.color, simulation.error or "No result: the simulation is " .. simulation.status .. ".")
    end
  end
  if setup then
    post(sender.color, "simulations", { contest = setup }, server.key, await)
  end
end

-- The field that a command's first, unnamed choice fills.
local FIRST_CHOICE = { act = "target", push = "points", auto = "until", ["end"] = "winner" }
-- The awaited move that each of these answers.
local ANSWERS = { act = "act", pass = "act", yield = "act", react = "react", push = "push" }

local function read_command(verb, text)
  if verb == "note" then
    return { type = verb, text = text }
  end
  local command = { type = verb }
  for _, choice in ipairs(split(text, ",")) do
    local word, _, value = field(choice)
    if not word and (not FIRST_CHOICE[verb] or command[FIRST_CHOICE[verb]]) then
      return nil, "Write '" .. choice .. "' as a name, a colon and a value, such as effort: 2."
    end
    word, value = word or FIRST_CHOICE[verb], value or choice
    local faces = (word == "roll" or word == "damage_roll") and split(value, "%s") or {}
    command[word] = #faces > 1 and faces or value
  end
  for id, name in pairs(sitting.names) do
    if command.target and command.target:lower() == name:lower() then
      command.target = id
    end
  end
  return command
end

local function play(sender, verb, text)
  local command, fault = read_command(verb, text)
  if not command then
    return tell(sender.color, fault)
  end
  local own = {}
  for id, player in pairs(contest.players) do
    if player == sender.color:lower() then
      table.insert(own, id)
    end
  end
  local awaited
  for _, awaiting in ipairs(sitting.awaiting) do
    if awaiting.command == ANSWERS[verb] then
      local is_own = contest.players[awaiting.contestant] == sender.color:lower()
      awaited = is_own and awaiting.contestant or awaited or awaiting.contestant
    end
  end
  command.actor = command.actor or awaited or ANSWERS[verb] and own[1] or nil
  local path = "contests/" .. contest.id .. "/commands"
  local function send(key)
    post(sender.color, path, command, key, function() end)
  end
  if sender.admin then
    send(server.key)
  elseif #own == 0 then
    tell(sender.color, "No figure here has the line 'Player: " .. sender.color .. "'.")
  else
    -- The server decides what a player's token may do.
    with_token(sender.color, { role = "player", contestants = own, table_rolls = TABLE_ROLLS }, send)
  end
end

-- The game's events --------------------------------------------------------------------------------------

function onChat(message, sender)
  local word, verb, text = message:match("^%s*(%S+)%s*(%S*)(.*)$")
  if not word or word:lower() ~= PREFIX then
    return true
  end
  -- "!uh react, effort: 2" has its comma on the verb.
  verb, text = verb:lower():gsub(",$", ""), trim(text)
  if verb == "" or verb == "help" then
    printToColor(HELP, sender.color, PROMPT)
  elseif SETTING_UP[verb] and not sender.admin then
    tell(sender.color, "Only the host or a promoted player can " .. verb .. ".")
  elseif not server and verb ~= "connect" then
    tell(sender.color, "The host must first type: !uh connect ADDRESS KEY")
  elseif SETTING_UP[verb] then
    SETTING_UP[verb](sender, text)
  elseif sitting then
    play(sender, verb, text)
  else
    tell(sender.color, "No contest is running. Select figures, and type: !uh start")
  end
  -- Keeps the line, and so the key, out of the chat.
  return false
end

function onSave()
  return contest and JSON.encode(contest) or ""
end

function onLoad(saved)
  contest = saved and saved ~= "" and JSON.decode(saved) or nil
  if contest then
    announce("A contest is under way. To go on with it, the host types: !uh connect ADDRESS KEY", PROMPT)
  end
end
