-- Upperhand for Tabletop Simulator. Paste this into the Global script, and type `!uh help` in the chat.
--
-- The game's interpreter, MoonSharp, gives up on patterns that backtrack, and its patterns see only the low
-- byte of a character. So this script uses no pattern at all, nor `JSON.encode`, which is built on them.

-- Whether players may type what their own dice showed. The GM always may.
local TABLE_ROLLS = false

local PREFIX = "!uh"
local WAIT_SECONDS = 20
local RETRY_SECONDS = 2
local MOST_SENDS = 3
local MOST_WAITS = 15
local POSTS_PER_PAGE = 50

local STORY, PROMPT, TROUBLE = { 1, 1, 1 }, { 1, 0.85, 0.4 }, { 1, 0.4, 0.4 }

local HELP = [[
Host: !uh connect ADDRESS KEY
GM, with figures selected: !uh start | simulate
GM: !uh auto (exchange, round or contest) | undo | end | note TEXT
GM: !uh adjust Orc, hurt: 3 | adjust Orc, condition: Dazed, stuns, rounds: 1 | adjust Orc, cure: Dazed
Anyone: !uh initiative | act TARGET | react | push POINTS | pass | yield | board
Add choices after commas: !uh act Orc, attack: Axe, effort: 2, roll: 3 5 2
In d20: !uh act attack: Fireball, level: 4, Orc + Ogre | react use: true | damage 3 5
Several targets, and aids: !uh act aid: Bless, Knight + Archer]]

-- Not saved, because save files are shared: { address, key }.
local server
-- Saved: { id, after = the last event told, players = seat colour by contestant }.
local contest
-- Of this sitting: { state, names, tokens }. A new one makes older requests' answers void.
local sitting

-- Text ---------------------------------------------------------------------------------------------------

local function set(words)
  local members = {}
  for _, word in ipairs(words) do
    members[word] = true
  end
  return members
end

local BLANK = set({ " ", "\t", "\r", "\n" })

local function trim(text)
  local first, last = 1, #text
  while first <= last and BLANK[text:sub(first, first)] do
    first = first + 1
  end
  while last >= first and BLANK[text:sub(last, last)] do
    last = last - 1
  end
  return first <= last and text:sub(first, last) or ""
end

-- Everything between the marks, as it is.
local function pieces(text, mark)
  local found, start = {}, 1
  local at = text:find(mark, 1, true)
  while at do
    if text:sub(at, at + #mark - 1) == mark then
      table.insert(found, at > start and text:sub(start, at - 1) or "")
      start = at + #mark
    end
    at = text:find(mark, math.max(start, at + 1), true)
  end
  table.insert(found, text:sub(start))
  return found
end

local function replace(text, old, new)
  return table.concat(pieces(text, old), new)
end

-- The pieces that are not blank, trimmed.
local function split(text, mark)
  local parts = {}
  for _, piece in ipairs(pieces(text, mark)) do
    if trim(piece) ~= "" then
      table.insert(parts, trim(piece))
    end
  end
  return parts
end

-- What stands before the first mark, and what after it: nil if there is no mark.
local function cut(text, mark)
  local parts = pieces(text, mark)
  return trim(parts[1]), parts[2] and trim(table.concat(parts, mark, 2))
end

-- "Foes at least" gives "foes_at_least".
local function field_name(words)
  return table.concat(split(words:lower(), " "), "_")
end

local ROUND_BRACKETS = { ["["] = "(", ["{"] = "(", ["<"] = "(", ["]"] = ")", ["}"] = ")", [">"] = ")" }

-- The chat reads brackets as colours and styles.
local function plain(text)
  text = tostring(text)
  for bracket, round in pairs(ROUND_BRACKETS) do
    text = replace(text, bracket, round)
  end
  return text
end

local function announce(text, tint)
  printToAll(plain(text), tint)
end

local function tell(color, text, tint)
  printToColor(plain(text), color, tint or TROUBLE)
end

local function append(owner, list, item)
  owner[list] = owner[list] or {}
  table.insert(owner[list], item)
end

local function put(owner, map, name, value)
  owner[map] = owner[map] or {}
  owner[map][name] = value
end

local SWITCHES = set({
  "ranged", "revives", "stuns", "reputation", "plain", "ask_damage", "secret", "withdraw",
  "half", "slot", "concentration", "magical", "silvered",
})

-- "1d8, targets: 2, ranged" gives { targets = "2", ranged = true } and the unnamed { "1d8" }.
local function read_choices(text)
  local named, unnamed = {}, {}
  for _, choice in ipairs(split(text, ",")) do
    local name, value = cut(choice, ":")
    if value or SWITCHES[field_name(name)] then
      named[field_name(name)] = value or true
    else
      table.insert(unnamed, choice)
    end
  end
  return named, unnamed
end

local function unnamed_fault(choice)
  return "Write '" .. choice .. "' as a name, a colon and a value, such as effort: 2."
end

-- Requests -----------------------------------------------------------------------------------------------

-- The JSON with `new` for each `old` that begins a field's value. The same marks within a text stay.
local function replace_values(text, old, new)
  local parts = pieces(text, '":' .. old)
  for index = 1, #parts - 1 do
    local part = parts[index]
    parts[index] = part .. '":' .. (part:sub(#part) == "\\" and old or new)
  end
  return table.concat(parts)
end

-- `JSON.decode` would hold up the table for seconds. `json.parse` is quick, but knows no negative numbers,
-- of which the script reads none, and its null counts as true. It also refuses an escaped control character.
local function decode(text)
  local parsed, answer = pcall(json.parse, replace_values(replace_values(text, "-", ""), "null", "false"))
  return parsed and answer or JSON.decode(text)
end

-- A table keeps a key that was set to nil, and `json.serialize` writes it as null. A copy has no such key.
local function copy_of(value)
  if type(value) ~= "table" then
    return value
  end
  local copy = {}
  for key, item in pairs(value) do
    copy[key] = copy_of(item)
  end
  return copy
end

local function encode(value)
  return json.serialize(copy_of(value))
end

-- Calls `done(answer)` if there is a `done`, or `failed(reason, passing)`: a passing failure may go away.
local function request(path, body, key, done, failed)
  local headers = { Authorization = "Bearer " .. key, ["Content-Type"] = "application/json" }
  local address = server.address
  local method, data = body and "POST" or "GET", body and encode(body) or ""
  WebRequest.custom(address .. "/v1/" .. path, method, true, data, headers, function(reply)
    local status = reply.response_code or 0
    if status == 0 or (reply.text or ""):sub(1, 1) ~= "{" then
      failed("No Upperhand server answers at " .. address .. ".", true)
    elseif status >= 300 then
      failed(decode(reply.text).detail, status == 429 or status >= 500)
    elseif done then
      done(decode(reply.text))
    end
  end)
end

-- A POST that is safe to send again. A refusal goes to the player of this colour.
local function post(color, path, body, key, done)
  -- The table's address tells apart two games whose `math.random` began from one seed.
  body.idempotency_key = os.time() .. " " .. math.random(1, 1000000000) .. " " .. tostring(body)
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

local TRAITS = { skill = "skills", quality = "qualities", save = "saves", pool = "pools" }
local SHEET_FIELDS = set({
  "armor", "defense", "substitute", "hidden", "actions", "rank", "arrives", "surprised", "reacts", "character",
  "chips", "unseen",
})

-- Each reads one kind of line into the sheet, and returns the unnamed choice that it has no use for.
local LINES = {}

function LINES.attack(sheet, name, value)
  local attack, unnamed = read_choices(value)
  if unnamed[1] then
    attack[tonumber(unnamed[1]) and "damage" or "dice"] = unnamed[1]
  end
  attack.name, attack.skill = name, attack.skill or unnamed[2]
  append(sheet, "attacks", attack)
  return unnamed[3]
end

function LINES.aid(sheet, name, value)
  local aid, unnamed = read_choices(value)
  aid.name = name
  append(sheet, "aids", aid)
  return unnamed[1]
end

function LINES.power(sheet, name, value)
  local power, unnamed = read_choices(value)
  power.level = power.level or unnamed[1]
  put(sheet, "powers", name or "", power)
  return unnamed[2]
end

function LINES.tactics(sheet, _, value)
  local tactics, unnamed = read_choices(value)
  for name, choice in pairs(tactics) do
    put(sheet, "tactics", name, name == "effort_from" and split(choice, " ") or choice)
  end
  return unnamed[1]
end

function LINES.plan(sheet, _, value)
  local when, unnamed = read_choices(value)
  local line = { when = when, target = when.target, use = unnamed[1] }
  when.target = nil
  if (line.use or ""):lower() == "flee" then
    line.use, line.flee = nil, true
  end
  sheet.tactics = sheet.tactics or {}
  append(sheet.tactics, "plan", line)
  return unnamed[2]
end

function LINES.condition(sheet, name, value)
  local condition, unnamed = read_choices(value)
  condition.name = name
  put(sheet, "defined", (name or ""):lower(), condition)
  return unnamed[1]
end

function LINES.has(sheet, _, value)
  for _, name in ipairs(split(value, ",")) do
    append(sheet, "conditions", name)
  end
end

local SCORES = set({ "str", "dex", "con", "int", "wis", "cha" })
local LISTS = set({
  "slots", "spells", "resistances", "immunities", "vulnerabilities", "condition_immunities",
})

-- With a class, or hit points and an armor class, the lines that would be attributes are a d20 stat block's.
local function as_stat_block(sheet)
  local lines = sheet.attributes or {}
  if not (lines.class or lines.hp and lines.ac) then
    return false
  end
  for heading, value in pairs(lines) do
    local field = field_name(heading)
    if SCORES[field] then
      put(sheet, "scores", field, value)
    else
      sheet[field] = LISTS[field] and split(value, ",") or field == "multiattack" and tonumber(value) or value
    end
  end
  for _, attack in ipairs(sheet.attacks or {}) do
    attack.damage, attack.dice = attack.damage or attack.dice, nil
  end
  sheet.attributes = nil
  return true
end

-- Puts each `Condition` line where its name is used. Returns a name that no such line has.
-- A stat block needs no line for a condition of the SRD.
local function place_conditions(sheet, is_stat_block)
  local defined, unknown = sheet.defined or {}, nil
  local function place(owner, key)
    if owner[key] then
      local known = defined[owner[key]:lower()] or is_stat_block and { name = owner[key] }
      unknown = unknown or not known and owner[key]
      owner[key] = known or owner[key]
    end
  end
  for _, attack in ipairs(sheet.attacks or {}) do
    place(attack, "inflicts")
  end
  for _, aid in ipairs(sheet.aids or {}) do
    place(aid, "grants")
  end
  for index = 1, #(sheet.conditions or {}) do
    place(sheet.conditions, index)
  end
  sheet.defined = nil
  return unknown
end

-- { sheet, side, player } from the lines of a figure's description and its GM notes; or nil and the fault.
local function read_figure(figure)
  local sheet = { id = figure.getGUID(), name = trim(figure.getName()) }
  local read = { sheet = sheet, side = sheet.name }
  if sheet.name == "" then
    return nil, "A selected object has no name. Name it, or deselect it."
  end
  local text = replace(figure.getDescription() .. "\n" .. figure.getGMNotes(), "\r", "\n")
  for _, line in ipairs(split(replace(text, "\t", " "), "\n")) do
    local heading, value = cut(line, ":")
    local word, name = cut(heading, " ")
    word = value and word ~= "" and word:lower()
    if word == "side" or word == "player" then
      read[word] = value
    elseif word and LINES[word] then
      local stray = LINES[word](sheet, name, value)
      if stray then
        return nil, sheet.name .. ", " .. heading .. ": " .. unnamed_fault(stray)
      end
    elseif word and TRAITS[word] then
      put(sheet, TRAITS[word], name or "", value)
    elseif word and SHEET_FIELDS[word] then
      sheet[word] = word == "rank" and value:lower() or value
    elseif word then
      put(sheet, "attributes", heading:lower(), value)
    end
  end
  local unknown = place_conditions(sheet, as_stat_block(sheet))
  if unknown then
    return nil, sheet.name .. " needs a line such as 'Condition " .. unknown .. ": modifier: -2, rounds: 1'."
  end
  return read
end

-- The set-up of the selected figures under the `terms` that were typed, and who plays them; or nil.
local function read_selection(sender, terms)
  local setup, unnamed = read_choices(terms)
  local sides, players = {}, {}
  if unnamed[1] then
    return tell(sender.color, unnamed_fault(unnamed[1]))
  end
  setup.sides = {}
  for _, figure in ipairs(sender.getSelectedObjects()) do
    local read, fault = read_figure(figure)
    if not read then
      return tell(sender.color, fault)
    end
    local sheet, side = read.sheet, read.side:lower()
    if not sides[side] then
      sides[side] = { name = read.side }
      table.insert(setup.sides, sides[side])
    end
    append(sides[side], "contestants", sheet)
    sheet.control, players[sheet.id] = read.player and "manual" or "auto", read.player and read.player:lower()
    if sheet.qualities or sheet.powers then
      setup.ruleset = setup.ruleset or "cards"
    end
  end
  if #setup.sides < 2 then
    return tell(sender.color, "Select figures of two or more sides.")
  end
  return setup, players
end

-- Prompts ------------------------------------------------------------------------------------------------

-- A name as it can be typed in a command.
local function typable(name)
  for _, mark in ipairs({ ",", ":", " + ", " | " }) do
    name = replace(name, mark, " ")
  end
  return table.concat(split(plain(name), " "), " ")
end

-- "A + B | C": the first `most` together, then the others who could be picked.
local function target_list(ids, most)
  local text = ""
  for index, id in ipairs(ids or {}) do
    text = text .. (index == 1 and "" or index <= most and " + " or " | ") .. sitting.names[id]
  end
  return text
end

local function move_prompt(awaiting, kind, move)
  local targets, most, notes = move.targets or awaiting.targets or {}, move.max_targets or 1, {}
  if most > 1 and most < #targets then
    table.insert(notes, "up to " .. most)
  end
  if move.uses then
    table.insert(notes, move.uses .. " left")
  end
  if move.takes == "bonus" then
    table.insert(notes, "bonus action")
  end
  if move.levels and #move.levels > 1 then
    table.insert(notes, "level: " .. table.concat(move.levels, " or "))
  end
  local lead = "  " .. move.name .. (#notes > 0 and " (" .. table.concat(notes, ", ") .. ")" or "")
  local picks = awaiting.command == "act" and ", " .. target_list(targets, most) or ""
  return lead .. ": " .. PREFIX .. " " .. awaiting.command .. " " .. kind .. ": " .. move.name .. picks
end

-- A line for each move but the usual one, and last the line of the usual one.
local function prompt(awaiting)
  local name = sitting.names[awaiting.contestant or ""]
  local verb, targets, most = awaiting.command, awaiting.plain_targets or awaiting.targets, 1
  for _, attack in ipairs(awaiting.attacks or {}) do
    if attack.name == awaiting.attack then
      targets, most = attack.targets or awaiting.targets, attack.max_targets or 1
    else
      announce(move_prompt(awaiting, "attack", attack), PROMPT)
    end
  end
  for _, aid in ipairs(awaiting.aids or {}) do
    announce(move_prompt(awaiting, "aid", aid), PROMPT)
  end
  if awaiting.plain then
    local picks = target_list(awaiting.plain_targets or awaiting.targets, 1)
    announce("  Keep " .. awaiting.attack .. ": " .. PREFIX .. " act plain, " .. picks, PROMPT)
  end
  local choices = verb == "act" and target_list(targets, most) or ""
  if verb == "push" then
    choices = "POINTS" .. (awaiting.behind and ", " .. awaiting.behind .. " behind" or "")
  elseif verb == "ruling" then
    choices = "true | false"
  elseif verb == "auto" then
    choices = awaiting["until"][1]
  elseif awaiting.ability then
    choices = "use: true | false"
  elseif verb == "act" and targets and (#targets == 0 or sitting.state.ruleset == "d20" and not awaiting.attack) then
    verb, choices = "pass", ""
  end
  local what = awaiting.ability or awaiting.save and awaiting.save .. " save"
    or awaiting.legendary_left and awaiting.legendary_left .. " legendary left"
    or verb == "damage" and awaiting.die
    or (awaiting.actions_left or 0) > 0 and awaiting.actions_left .. " to take"
  local left = what and ", " .. what or ""
  announce(trim((name and name .. left .. ": " or "") .. PREFIX .. " " .. verb .. " " .. choices), PROMPT)
end

local function board_line(each, vital)
  local notes = {}
  local function note(text)
    if text then
      table.insert(notes, text)
    end
  end
  note(each.out and (each.yielded and "fled" or each.chips == 0 and "broke" or each.dead and "dead" or "down"))
  local saves = each.death_saves
  note(saves and (saves.stable and "stable"
    or "death saves: " .. saves.successes .. " made, " .. saves.failures .. " failed"))
  note(not each.out and each.hp and "hp " .. each.hp .. " of " .. each.max_hp)
  note(not each.out and each.chips and "chips " .. each.chips)
  note(each.arrives and "arrives in round " .. each.arrives)
  note(not each.out and (each.attributes or {})[vital] and vital .. " " .. each.attributes[vital])
  note((each.tracks or {})[vital] and "wounds " .. (each.wounds[vital] or 0) .. " of " .. each.tracks[vital])
  note(each.assists and "assists" or each.rank == "back" and (each.covered and "back rank, covered" or "back rank"))
  for _, condition in ipairs(each.conditions or {}) do
    note(condition.name .. (not each.hp and condition["until"] and " through round " .. condition["until"] or ""))
  end
  for move, round in pairs(each.recharging or {}) do
    note(move .. " ready in round " .. round)
  end
  return trim(sitting.names[each.id] .. " (" .. each.side .. ") " .. table.concat(notes, "; "))
end

-- Following ----------------------------------------------------------------------------------------------

local function show_state(state)
  sitting.state = state
  for _, each in ipairs(state.contestants) do
    sitting.names[each.id] = typable(each.label or each.name)
  end
  for _, awaiting in ipairs(state.awaiting) do
    prompt(awaiting)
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
  local wait = sitting.state.version == contest.after and WAIT_SECONDS or 0
  get("/posts?after=" .. contest.after .. "&limit=" .. POSTS_PER_PAGE .. "&wait=" .. wait, function(page)
    for _, item in ipairs(page.items) do
      announce(item.content, STORY)
      contest.after = item.seq
    end
    if page.next or sitting.state.version == contest.after then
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
  sitting = { state = { awaiting = {}, contestants = {} }, names = {}, tokens = {} }
  with_token(color, { role = "spectator", read_only = true }, function(token) follow(sitting, token) end)
end

-- Commands -----------------------------------------------------------------------------------------------

local SETTING_UP = {}

function SETTING_UP.connect(sender, text)
  local words = split(text, " ")
  if #words ~= 2 then
    return tell(sender.color, "Give the server's address and key: !uh connect http://127.0.0.1:8000 KEY")
  end
  local address = words[1]
  server = { address = address:sub(#address) == "/" and address:sub(1, #address - 1) or address, key = words[2] }
  request("me", nil, server.key, function()
    announce("Connected to Upperhand.", PROMPT)
    if contest then
      sit(sender.color)
    end
  end, function(reason) tell(sender.color, reason) end)
end

function SETTING_UP.start(sender, terms)
  local setup, players = read_selection(sender, terms)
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

function SETTING_UP.simulate(sender, terms)
  local setup, waits = read_selection(sender, terms), 0
  local function await(simulation)
    waits = waits + 1
    if simulation.result then
      for _, side in ipairs(simulation.result.sides) do
        tell(sender.color, side.name .. " wins " .. string.format("%.1f", 100 * side.win_rate) .. " %", STORY)
      end
      tell(sender.color, simulation.result.verdict.text, STORY)
      simulation.warnings[#simulation.warnings + 1] = simulation.result.verdict.warning or nil
      for _, warning in ipairs(simulation.warnings) do
        tell(sender.color, warning)
      end
    elseif waits <= MOST_WAITS and (simulation.status == "queued" or simulation.status == "running") then
      local path = "simulations/" .. simulation.id .. "?wait=" .. WAIT_SECONDS
      request(path, nil, server.key, await, function(reason) tell(sender.color, reason) end)
    else
      tell(sender.color, simulation.error or "No result: the simulation is " .. simulation.status .. ".")
    end
  end
  if setup then
    post(sender.color, "simulations", { contest = setup }, server.key, await)
  end
end

-- The field that a command's unnamed choice fills.
local FIRST_CHOICE = {
  act = "target", push = "points", damage = "roll", auto = "until", adjust = "actor", petition = "skill",
  ruling = "granted", ["end"] = "winner",
}
-- The awaited move that each of these answers.
local ANSWERS = { act = "act", pass = "act", yield = "act", react = "react", push = "push", damage = "damage" }

-- The id of whoever is called so, or is written as "Orc (ID)". Anything else is for the server to judge.
local function id_of(typed)
  for id, name in pairs(sitting.names) do
    if typed:lower() == name:lower() or #pieces(typed, "(" .. id .. ")") > 1 then
      return id
    end
  end
  return typed
end

local function shape_adjustment(command)
  for _, change in ipairs({ "hurt", "heal" }) do
    command[change] = command[change] and { [sitting.state.vital or ""] = command[change] }
  end
  command.cure = command.cure and split(command.cure, " + ")
  if command.condition then
    local condition = { name = command.condition }
    for _, part in ipairs({ "rounds", "modifier", "armor", "damage", "heals", "stuns" }) do
      condition[part], command[part] = command[part], nil
    end
    command.conditions, command.condition = { condition }, nil
  end
end

local function read_command(verb, text)
  if verb == "note" then
    return { type = verb, text = text }
  end
  local command, unnamed = read_choices(text)
  for _, choice in ipairs(unnamed) do
    if not FIRST_CHOICE[verb] or command[FIRST_CHOICE[verb]] then
      return nil, unnamed_fault(choice)
    end
    command[FIRST_CHOICE[verb]] = choice
  end
  for _, roll in ipairs({ "roll", "damage_roll", "heal_roll" }) do
    local faces = split(command[roll] or "", " ")
    command[roll] = #faces > 1 and faces or faces[1]
  end
  local targets = split(command.targets or command.target or "", " + ")
  for index, typed in ipairs(targets) do
    targets[index] = id_of(typed)
  end
  command.target, command.targets = #targets == 1 and targets[1] or nil, #targets > 1 and targets or nil
  command.type, command.actor = verb, command.actor and id_of(command.actor)
  if verb == "adjust" then
    shape_adjustment(command)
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
  for _, awaiting in ipairs(sitting.state.awaiting) do
    if awaiting.command == ANSWERS[verb] then
      local is_own = contest.players[awaiting.contestant] == sender.color:lower()
      awaited = is_own and awaiting.contestant or awaited or awaiting.contestant
    end
  end
  command.actor = command.actor or awaited or (ANSWERS[verb] or verb == "petition") and own[1] or nil
  local path = "contests/" .. contest.id .. "/commands"
  -- The answer is not read: the table hears of the step from the feed.
  local function send(key)
    post(sender.color, path, command, key)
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
  local word, rest = cut(trim(message), " ")
  if word:lower() ~= PREFIX then
    return true
  end
  local verb, text = cut(rest or "", " ")
  -- "!uh react, effort: 2" has its comma on the verb.
  verb, text = replace(verb:lower(), ",", ""), text or ""
  if verb == "" or verb == "help" then
    printToColor(HELP, sender.color, PROMPT)
  elseif SETTING_UP[verb] and not sender.admin then
    tell(sender.color, "Only the host or a promoted player can " .. verb .. ".")
  elseif not server and verb ~= "connect" then
    tell(sender.color, "The host must first type: !uh connect ADDRESS KEY")
  elseif SETTING_UP[verb] then
    SETTING_UP[verb](sender, text)
  elseif not sitting then
    tell(sender.color, "No contest is running. Select figures, and type: !uh start")
  elseif verb == "board" then
    for _, side in ipairs(sitting.state.stakes == "advantage" and sitting.state.sides or {}) do
      local held = side.name .. ": " .. side.advantage .. " " .. (sitting.state.advantage_name or "advantage")
      local needed = side.lead and "; must lead by " .. side.lead .. " to " .. (side.goal or "win") or ""
      tell(sender.color, held .. needed, STORY)
    end
    for _, each in ipairs(sitting.state.contestants) do
      tell(sender.color, board_line(each, sitting.state.vital), STORY)
    end
  else
    play(sender, verb, text)
  end
  -- Keeps the line, and so the key, out of the chat.
  return false
end

function onSave()
  return contest and encode(contest) or ""
end

function onLoad(saved)
  contest = saved and saved ~= "" and decode(saved) or nil
  if contest then
    announce("A contest is under way. To go on with it, the host types: !uh connect ADDRESS KEY", PROMPT)
  end
end
