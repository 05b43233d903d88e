// Nothing is global or found by id, so that several players can share a page.

const figure = document.currentScript.parentElement;
const data = JSON.parse(figure.querySelector("[type='application/json']").textContent);
const screen = makeScreen(figure, data);
const actions = makeActions(figure, screen);
const deck = deckAround(figure);
const isSweep = figure.querySelector(".gd-sweep") !== null;
const isAlone = figure.matches(".gdanim-alone > :only-child");

figure.classList.add("gd-ready");
if (isSweep) {
  Object.assign(actions, connectSweep(figure, screen, data.speed));
} else {
  connectSlider(figure.querySelector("[type=range]"), screen);
  connectCounter(figure, screen, data.words);
  connectSpeed(figure.querySelector("select"), screen.video);
}
connectButtons(figure, screen, actions, data.words);
connectKeys(figure, actions, { isAlone, deck });
pauseOutOfSight(figure, screen, deck);
screen.goTo(0);
if (!restoreOnReturn(figure, screen) && !isSweep && !prefersStillness()) screen.play();
