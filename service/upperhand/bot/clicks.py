"""What each button and menu does. The click has been acknowledged already."""

from collections.abc import Sequence

import discord

from upperhand.bot import forms
from upperhand.bot.controls import MORE, Address, Controls, after_click
from upperhand.bot.panel import names_in, prompt
from upperhand.bot.tables import Table
from upperhand.schemas.errors import Forbidden, WrongMoment


class Click:
    def __init__(self, table: Table, interaction: discord.Interaction, address: Address) -> None:
        self._table, self._fight = table, table.fight
        self._interaction, self._address = interaction, address
        self._user = interaction.user.id

    async def answer(self, values: Sequence[str] | None) -> None:
        """`values` are those picked, if the control is a menu."""
        verb = self._address.verb
        if verb == "quick":
            state = await self._table.state_for(self._user, self._address.version)
            await self._send(forms.usual_command(state.awaiting[0]))
        elif verb == "open":
            await self._open_move()
        elif verb in ("claims", "claim"):
            await self._claim(values)
        elif verb in ("tools", "free", *forms.GM_TOOLS):
            await self._use_tool()
        else:
            await self._work_on_move(values)

    async def _open_move(self) -> None:
        """A player's first awaited move. The GM's is a ruling, else one that nobody else will make."""
        state, fight = await self._table.state_for(self._user), self._fight
        due = [(index, each) for index, each in enumerate(state.awaiting) if each.contestant]
        if self._user == fight.gm:
            due.sort(key=lambda pair: (pair[1].command != "ruling", pair[1].contestant in fight.claims))
        else:
            own = fight.played_by(self._user)
            due = [
                (index, each) for index, each in due if each.contestant in own and each.command != "ruling"
            ]
        if not due:
            raise WrongMoment("No character of yours is awaited. To play one, press Claim a character.")
        index, first = due[0]
        controls, _ = forms.move_form(state, Address("", state.id, state.version, index), {})
        await self._show(prompt(first, names_in(state)), controls)

    async def _work_on_move(self, values: Sequence[str] | None) -> None:
        assert self._interaction.message
        address, picks = after_click(self._interaction.message, self._address, values)
        if address.verb == "move":
            picks = {name: picks[name] for name in picks.keys() - {"targets", "level"}}
        state = await self._table.state_for(self._user, address.version)
        controls, commands = forms.move_form(state, address, picks)
        if address.verb in commands:
            await self._send(commands[address.verb])
            await self._interaction.delete_original_response()
        else:
            await self._interaction.edit_original_response(view=controls)

    async def _claim(self, values: Sequence[str] | None) -> None:
        state, fight = await self._table.state_for(None), self._fight
        if values is None:
            await self._show(*forms.claim_form(fight, state, self._user, self._address, {}))
            return
        if MORE in values:
            assert self._interaction.message
            turned = after_click(self._interaction.message, self._address, values)
            text, controls = forms.claim_form(fight, state, self._user, *turned)
            await self._interaction.edit_original_response(content=text, view=controls)
            return
        free = forms.claimable(fight, state, self._user)
        if not set(values) <= set(free):
            raise WrongMoment("Someone else has just claimed that character. Pick another.")
        others = {id_: player for id_, player in fight.claims.items() if player != self._user}
        await self._set_claims(others | {free[place]: self._user for place in values})
        await self._interaction.delete_original_response()

    async def _use_tool(self) -> None:
        if self._user != self._fight.gm:
            raise Forbidden("These are for the GM, who started the fight.")
        if self._address.verb == "tools":
            await self._show("The GM's tools.", forms.gm_form(self._fight.contest))
        elif self._address.verb == "free":
            await self._set_claims({})
        else:
            await self._send(forms.GM_TOOLS[self._address.verb][1])

    async def _set_claims(self, claims: dict[str, int]) -> None:
        self._fight.claims = claims
        self._table.save()
        await self._table.show_panel()

    async def _send(self, command: forms.Command) -> None:
        """A click on what has been overtaken is refused, and one that arrives twice counts once."""
        guards = {
            "expected_version": self._address.version or None,
            "idempotency_key": str(self._interaction.id),
        }
        await self._table.send(self._user, command | guards)

    async def _show(self, text: str, controls: Controls) -> None:
        await self._interaction.followup.send(text, view=controls, ephemeral=True)
