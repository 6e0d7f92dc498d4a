"""The rules page's pictured examples, in a terminal of 80 by 24."""

from tests.client.terminal.screens import terminal


async def test_the_rules_page_draws_each_example_above_its_caption(owner, tmp_path):
    async with terminal(await owner("ana"), home=tmp_path / "ana") as t:
        await t.press("question_mark")
        await t.sees("How to play")
        examples = list(t.app.screen.query("ExampleCards"))
        assert len(examples) == 6
        examples[-1].scroll_visible(animate=False, top=True)
        await t.sees("yours", "called", "so you bid the King")
