// What a reader can do, and the buttons and fields that do it.

const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

function makeActions(figure, screen) {
  const { stops } = screen;
  const last = stops.length - 1;
  const hasBeats = stops.some((stop) => stop.beat);
  const back = () => screen.goTo(screen.current - 1);
  const forward = () => screen.goTo(screen.current + 1);

  // It plays to the next beat and waits there. A press on the way counts too, as it does among slides.
  function nextBeat() {
    if (screen.destination !== null) screen.goTo(screen.destination);
    const found = stops.findIndex((stop, index) => stop.beat && index > screen.current);
    const next = found < 0 ? last : found;
    if (next <= screen.current + 1 || prefersStillness()) screen.goTo(next);
    else screen.play(next);
  }

  function previousBeat() {
    const before = screen.destination ?? screen.current;
    screen.goTo(stops.findLastIndex((stop, index) => stop.beat && index < before));
  }

  function toggleFullScreen() {
    if (document.fullscreenElement) document.exitFullscreen();
    else if (document.fullscreenEnabled) figure.requestFullscreen().catch(() => {});
  }

  const [next, previous] = hasBeats ? [nextBeat, previousBeat] : [forward, back];
  return {
    play: screen.toggle,
    back,
    forward,
    next_beat: next,
    previous_beat: previous,
    down: next,
    up: previous,
    first: () => screen.goTo(0),
    last: () => screen.goTo(last),
    full_screen: toggleFullScreen,
  };
}

function connectButtons(figure, screen, actions, words) {
  for (const button of figure.querySelectorAll("button")) {
    button.onclick = (event) => {
      actions[button.dataset.does]();
      const isByPointer = event.detail > 0;
      if (isByPointer) figure.focus({ preventScroll: true }); // or else Space would press it again
    };
  }
  figure.querySelector("[data-does=full_screen]").hidden = !document.fullscreenEnabled;
  const play = figure.querySelector("[data-does=play]");
  if (!play) return;
  screen.video.onclick = actions.play;
  screen.onChange(() => {
    const label = screen.isPlaying ? words.pause : words.play;
    figure.classList.toggle("gd-playing", screen.isPlaying);
    play.title = play.title.replace(play.textContent, label);
    play.querySelector("span").textContent = label;
  });
}

function setSlider(slider, position, text) {
  slider.value = position;
  slider.style.setProperty("--at", position / slider.max || 0);
  slider.setAttribute("aria-valuetext", text);
}

function connectSlider(slider, screen) {
  slider.oninput = () => screen.goTo(slider.valueAsNumber);
  screen.onChange(() => setSlider(slider, screen.current, screen.stops[screen.current].heading));
}

function connectCounter(figure, screen, words) {
  const counter = figure.querySelector("[type=number]");
  const note = figure.querySelector(".gd-note");
  const usualNote = note?.textContent;
  const { stops } = screen;

  function goToTyped() {
    const wanted = counter.valueAsNumber;
    if (Number.isNaN(wanted) || wanted === stops[screen.current].iteration) return screen.goTo(screen.current);
    const distance = (index) => Math.abs(stops[index].iteration - wanted);
    const nearest = stops.reduce((best, _, index) => (distance(index) < distance(best) ? index : best), 0);
    screen.goTo(nearest);
    if (note && distance(nearest) > 0) note.textContent = words.nearest;
  }

  counter.onfocus = () => {
    screen.goTo(screen.current);
    counter.select();
  };
  counter.oninput = () => counter.classList.add("gd-edited");
  counter.onchange = goToTyped;
  screen.onChange(() => {
    counter.value = stops[screen.current].iteration;
    counter.classList.remove("gd-edited");
    if (note && note.textContent !== usualNote) note.textContent = usualNote;
  });
}

function connectSpeed(menu, video) {
  menu.onchange = () => {
    video.defaultPlaybackRate = video.playbackRate = Number(menu.value);
  };
}
