import shutil
from dataclasses import replace

import pygame
import pytest

from game.storage import autosave, library
from game.storage.teams import load_team, save_team
from game.ui.screens.menu import MenuScreen


def saved_names():
    return sorted(entry.summary.name for entry in library.saved_teams())


def block(player, home):
    player.app._running_lock.end()  # Windows cannot delete a lock that is held
    shutil.rmtree(home)
    home.write_text("a file where the folder should be")


def test_quitting_with_unsaved_work_asks_first(drilling):
    drilling.send(pygame.QUIT)
    drilling.click("Cancel")
    assert drilling.stack.running
    drilling.send(pygame.QUIT)
    drilling.click("Save")
    drilling.press("return")
    assert (drilling.stack.running, saved_names()) == (False, ["Squad 1"])


def test_giving_work_up_leaves_a_copy_in_the_trash_and_no_autosave(drilling, home):
    drilling.wait(6)
    drilling.session.autosave.wait()
    assert len(list(home.rglob("*.json"))) == 1
    drilling.click("Back")
    drilling.click("Don't save")
    assert isinstance(drilling.top, MenuScreen)
    assert [path.parent.name for path in home.rglob("*.json")] == ["trash"]


def test_a_crash_is_recovered_at_the_next_start(drilling):
    drilling.press("m")
    drilling.wait(6)
    drilling.session.autosave.wait()
    drilling.session.autosave._lock.release(force=True)  # as the system does when a process dies
    drilling.restart()
    drilling.click("Later")
    drilling.restart()
    drilling.click("Recover")
    assert (len(drilling.session.squad.milestones), drilling.session.unsaved) == (1, True)
    drilling.save_as("Rescued")
    assert (saved_names(), autosave.recoverable()) == (["Rescued"], [])


def test_another_teams_name_is_replaced_only_on_request(drilling):
    drilling.save_as("Alpha")
    drilling.save_as("Beta")
    before = library.saved_as("Alpha").read_bytes()
    drilling.wait(1)
    drilling.save_as("ALPHA")
    assert library.saved_as("Alpha").read_bytes() == before
    drilling.click("Replace it")
    assert saved_names() == ["ALPHA", "Beta"]


def test_a_failed_save_says_why_and_keeps_the_game_open(drilling, home):
    block(drilling, home)
    drilling.wait(6)
    drilling.send(pygame.QUIT)
    drilling.click("Save")
    drilling.press("return")
    assert (drilling.top.title, drilling.stack.running) == ("The team was not saved", True)
    assert drilling.session.unsaved


def test_a_failing_autosave_is_reported(drilling, home):
    block(drilling, home)
    drilling.wait(16)
    assert "Autosave is not working" in drilling.stack.message


@pytest.mark.parametrize(("button", "file"), [("Load", "teams/x.json"), ("Drill", "levels/x.toml")])
def test_a_bad_file_is_explained_and_the_squad_stays(drilling, home, button, file):
    (home / file).parent.mkdir(parents=True)
    (home / file).write_text("{")
    drill = drilling.drill
    drilling.click(button)
    drilling.pick((home / file).name)
    assert str(home / file) in drilling.top.text
    drilling.press("escape", "escape")
    assert (drilling.top, drilling.drill) == (drilling.screen, drill)


def test_typing_a_name_sets_off_no_shortcut(drilling):
    drilling.press("ctrl+s")
    for letter in "p m":
        drilling.press("space" if letter == " " else letter)
        drilling.type(letter)
    drilling.press("left", "backspace", "return")
    assert saved_names() == ["pm"]
    assert not drilling.screen.playing


def test_loading_the_squads_own_file_after_saving_first_gives_the_new_squad(drilling):
    drilling.save_as("Mine")
    drilling.press("m", "ctrl+o")
    drilling.pick("Mine")
    drilling.press("return", "return")
    assert (len(drilling.session.squad.milestones), drilling.session.unsaved) == (1, False)


def test_saving_again_leaves_a_namesakes_file_alone(drilling, home):
    drilling.save_as("Mine")
    namesake = home / "teams" / "friend.json"
    namesake.write_bytes(before := drilling.session.path.read_bytes())
    drilling.press("m", "ctrl+s", "return")
    assert namesake.read_bytes() == before != drilling.session.path.read_bytes()


def test_edits_on_other_drills_are_saved_and_reset_gives_the_level_as_new(drilling):
    drilling.drag_in_arena((160, 200), button=3)
    drilling.switch_to("Flag")
    drilling.save_as("Mine")
    drilling.restart()
    drilling.send(pygame.DROPFILE, file=str(library.saved_as("Mine")))
    drilling.switch_to("Enemy")
    assert drilling.drill.level.enemy == ()
    drilling.click("Reset the drill")
    assert len(drilling.drill.level.enemy) == 1


def test_a_second_copy_of_the_game_says_so(player):
    player.app.close()
    first = autosave.RunningLock()
    player.start()
    assert "Another Drillyard is open" in player.stack.message
    first.end()
    player.restart()
    assert player.stack.message == ""


def test_what_another_copy_has_saved_is_replaced_only_on_request(drilling):
    drilling.save_as("Mine")
    path = drilling.session.path
    save_team(replace(load_team(path), births=777), path)
    drilling.press("m", "ctrl+s", "return")
    assert "saved by another Drillyard" in drilling.top.text
    assert load_team(path).births == 777
    drilling.click("Replace it")
    assert len(load_team(path).milestones) == 1
