// Nothing is global or found by id, so that several players can share a page.

const figure = document.currentScript.parentElement;
const data = JSON.parse(figure.querySelector("[type='application/json']").textContent);
const screen = makeScreen(figure, data);
const actions = makeActions(figure, screen);
const deck = deckAround(figure);
const isAlone = figure.matches(".gdanim-alone > body > :only-child");

figure.classList.add("gd-ready");
connectButtons(figure, screen, actions, data.words);
connectSlider(figure.querySelector("[type=range]"), screen);
connectCounter(figure, screen, data.words);
connectSpeed(figure.querySelector("select"), screen.video);
connectKeys(figure, actions, { isAlone, deck });
pauseOutOfSight(figure, screen, deck);
screen.goTo(0);
if (!restoreOnReturn(figure, screen) && !prefersStillness()) screen.play();
