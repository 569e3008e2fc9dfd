"""Playing and reading answers, in Chromium."""

import io
import time

import numpy as np
import pytest
from PIL import Image

import exactcover as ec
from exactcover.grids import GRIDS
from tests.drawing import as_png, as_svg
from tests.web.visitor import cell

PENTOMINOES = {"board": "6x10", "pieces": "pentominoes", "copies": 1}
X_IN_THE_CORNER = {"piece": "X-pentomino", "cells": [[1, 2], [2, 1], [2, 2], [2, 3], [3, 2]]}


def test_a_dead_end_outlines_all_the_pieces_to_take_back(visit):
    user = visit(board="2x8", pieces="domino", given=".aa..cc./bb....dd")
    user.press("Hint")
    user.reads("No fewer will do", "#sentences")
    user.counts(4, ".pointed")
    user.shoot("take-back")
    user.click(".pointed")
    user.reads("the rest of the outlined", "#sentences")
    user.counts(2, ".pointed")
    user.press("Take back the outlined")
    user.sees(2, "domino")
    assert ec.solve(user.puzzle())


def test_a_reload_keeps_the_game_and_gives_nothing_away(visit):
    user = visit(**PENTOMINOES)
    user.press("Place X-pentomino")
    user.tab.reload()
    user.wait_for_board().reads("X-pentomino", "#held")
    user.click(cell(2, 2))
    user.sees(1, "pentomino")
    user.tab.reload()
    user.wait_for_board().press("Hint")
    user.reads("take back the X-pentomino", "#sentences")
    user.sees(1, "pentomino")
    user.click(cell(2, 2))
    user.sees(0, "pentomino")
    assert not user.puzzle().board.removed


def test_a_link_with_placed_pieces_opens_ready_to_play(visit):
    user = visit(**PENTOMINOES, given=[X_IN_THE_CORNER])
    user.finds('[name="tool"]:checked', "node.value", "place")
    user.reads("Can it be tiled?")


def test_the_calendar_is_solved_when_its_last_piece_is_down(visit):
    *others, _ = ec.solve(ec.load("calendar", remove=["Jan", "4"])).to_json()
    user = visit(**ec.load("calendar").keys, given=others)
    user.press("Hint")
    user.reads("Solved")
    user.shoot("calendar-solved")


def test_questions_in_another_tab_leave_this_picture_to_save(visit):
    user, other = visit(board="2x2", pieces="domino"), visit(board="2x3", pieces="domino")
    user.reads("Here is a tiling")
    for _ in range(5):
        for button, headline in (("Count", "3 tilings"), ("Solve", "Here is a tiling")):
            other.press(button)
            other.reads(headline)
    assert user.save("Save the picture as SVG").read_text().count("<title>domino") == 2


def test_the_stepper_stays_put_while_the_list_goes_on_and_can_jump(visit, monkeypatch):
    user = visit(board="2x11", pieces="domino")
    user.press("Step through")
    user.reads("so far", "#position")
    known = user.text("#position").split()[2]
    user.fill("#number", known, "Enter")
    user.reads(f"{known} of", "#position")
    arrow = user.point("#next")
    with monkeypatch.context() as patch:
        patch.setattr("exactcover.web.questions.Question.answer", until_cancelled)
        user.click("#next")
        assert user.point("#cancel") != arrow
        assert (user.point("#next"), user.count("#next:focus")) == (arrow, 1)
        user.keys("Escape")
        user.reads("cancelled", "#notices")
    user.fill("#number", "500", "Enter")
    user.reads("144 of 144", "#position")
    user.finds("#next", "node.ariaDisabled", "true")
    user.shoot("stepper")


def until_cancelled(question, run):
    while True:
        time.sleep(0.02)
        run.check()


def test_numbers_too_small_to_read_wait_for_the_zoom(visit):
    user = visit(board="aztec:20", pieces="domino")
    user.press("Heat map")
    user.reads("Heat map")
    user.finds("#too-small", "node.hidden", False)
    user.shoot("aztec")
    for _ in range(2):
        user.press("Zoom in")
    user.finds("#too-small", "node.hidden", True)
    assert min(user.each("#board text", "node.getBoundingClientRect().height")) >= 8
    user.shoot("aztec-zoomed")


@pytest.mark.parametrize("grid", GRIDS)
def test_every_grid_is_drawn_played_and_edited(visit, grid):
    user = visit(board="2x2", pieces=[])
    user.choose("#grid", grid)
    user.finds("#undo", "node.disabled", False)
    user.press("Draw a piece…")
    board = user.puzzle().board
    first = tuple(board.cells[0].tolist())
    for place in (first, board.neighbours(first)[0]):
        user.click(cell(*place, within="#sketch"))
    if not GRIDS[grid].planar:
        user.canvas("#sketch-solid")
    user.shoot(f"sketch-{grid}")
    user.press("Add the piece")
    user.press("Place A")
    puzzle = user.puzzle()
    shapes = puzzle.pieces[0].shapes
    placement = next(filter(lambda p: p.piece == "A", puzzle.model.placement_of))
    for _ in range(shapes.index(puzzle.grid.shape(placement.cells))):
        user.click("#turn")
    user.click(cell(*placement.cells[0]))
    user.reads("1 placed", "#pieces")
    assert placement.cells[0] in user.puzzle().given[0].cells
    user.press("Cover the most")
    user.reads("cells covered")
    user.shoot(f"grid-{grid}")
    user.click('[value="cut"] + span')
    user.click(cell(*placement.cells[0]))
    user.reads("1 placed piece came off", "#notices")
    assert user.puzzle().board.removed == {placement.cells[0]}


def test_a_card_is_dealt_and_played(visit):
    user = visit(board="4x5", pieces="domino")
    user.press("Deal a card")
    user.reads("placed", "#pieces")
    user.reads("A card of difficulty")
    card = user.puzzle()
    assert ec.count(card) == 1
    user.shoot("card")
    user.press("Hint")
    user.sees(len(card.given) + 1, "domino")
    user.tab.reload()
    user.wait_for_board().click(cell(*card.given[0].cells[0]))
    user.reads("part of the card", "#notices")
    user.press("Start again")
    user.sees(len(card.given), "domino")


def test_the_moves_of_taking_apart_are_played(visit):
    user = visit()
    user.choose("#library", "soma")
    user.reads("Here is a tiling")
    user.press("Take apart")
    user.reads("It comes apart in")
    moves = user.text("#headline").split()[4]
    user.click("#move")
    user.keys(*["ArrowLeft"] * int(moves))
    user.reads(f"Move 0 of {moves}", "#move-text")
    whole = user.canvas("#solid canvas")
    for button in ("Next move", "Next move", "Next move", "Previous move"):
        user.press(button)
    user.finds("#move", "node.value", "2")
    user.reads("-soma", "#move-text")
    user.canvas("#solid canvas", unlike=[whole])
    user.shoot("apart")
    user.press("Play")
    user.reads(f"Move {moves} of {moves}", "#move-text")


def test_a_proof_shows_its_cases(visit):
    user = visit(board="5x8", pieces="Y-pentomino")
    user.reads("No tiling")
    user.reads("nothing fits here", "#details-key")
    user.point("#details svg")
    assert user.count("#details svg") == len(ec.prove(user.puzzle()).cases) > 1
    user.shoot("cases")


def test_a_browser_draws_the_svg_as_pillow_draws_the_png(chromium):
    pieces = [{"name": "ring", "shape": "###/#.#/###", "copies": 1}, "monomino", "L-tromino"]
    torus = ec.Puzzle("4x5", pieces, wrap="both", remove=[(1, 1)])
    hexagon = ec.Puzzle("hexagon:2,2,2", "lozenge")
    page = chromium.new_page(device_scale_factor=2)
    for result in (ec.solve(torus), ec.solve(ec.Puzzle("2x2x2", "domino")), ec.heatmap(hexagon)):
        page.set_content(as_svg(result))
        shot = Image.open(io.BytesIO(page.locator("svg").screenshot())).convert("RGB")
        ours = Image.open(io.BytesIO(as_png(result))).crop((0, 0, *shot.size))
        apart = np.abs(np.array(shot.reduce(4), int) - np.array(ours.reduce(4), int)).max(axis=2)
        assert (apart > 64).mean() < 0.02
    page.close()
