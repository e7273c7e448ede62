"""The monsters of a Fight Club compendium, as records. Its items, spells and classes are passed over."""

import io
from xml.etree.ElementTree import Element, ParseError, SubElement, iterparse

from upperhand.formats.rosters.headers import check_count
from upperhand.schemas.errors import Unreadable

_ENTRIES = ("trait", "action", "reaction", "legendary", "bonus")


def records_in(text: str) -> list[object]:
    if "<!ENTITY" in text:
        raise Unreadable("the XML defines entities, which are not read; write them out")
    records: list[object] = []
    try:
        for _, element in iterparse(io.StringIO(text.lstrip())):
            if element.tag in ("monster", "npc"):
                records.append(_record(element))
                check_count(len(records))
            if element.tag in ("monster", "npc", "item", "spell", "class", "race", "feat", "background"):
                element.clear()
    except ParseError as error:
        raise Unreadable(f"broken XML: {error}") from None
    return records


def _list_spells(monster: Element) -> None:
    """The app may keep a caster's spells and slots apart from the trait that brings them in."""
    for trait in monster.findall("trait"):
        has_no_list = "".join(trait.itertext()).strip().endswith(":")
        if trait.findtext("name") == "Spellcasting" and has_no_list:
            for tag in ("spells", "slots"):
                SubElement(trait, "text").text = f"{tag.title()}: {monster.findtext(tag, '')}"


def _record(monster: Element) -> dict[str, object]:
    _list_spells(monster)
    record: dict[str, object] = {child.tag: child.text for child in monster if child.tag != "spells"}
    record["save"] = [each.text for each in monster.findall("save")]
    for tag in _ENTRIES:
        record[tag] = [_entry(each) for each in monster.findall(tag) if each.get("category") != "lair"]
    record["lair_actions"] = [each.tag for each in monster.findall("legendary[@category='lair']")]
    return record


def _entry(element: Element) -> dict[str, object]:
    texts = [each.text for each in element.findall("text")]
    return {"name": element.findtext("name"), "recharge": element.findtext("recharge"), "text": texts}
