// The sliders of a sweep, and the map or scale in its picture. Of two, the first changes slowest.

const SLOWEST_SPEED = 1 / 16; // that browsers play at
const within = (count, position) => Math.max(0, Math.min(count - 1, position));

// Returns the actions that differ from those of a clip.
function connectSweep(figure, screen, speed) {
  const dials = [...figure.querySelectorAll(".gd-dial")];
  const sliders = dials.map((dial) => dial.querySelector("input"));
  const [columns, rows = 1] = sliders.map((slider) => Number(slider.max) + 1);
  const positions = () => [Math.floor(screen.current / rows), screen.current % rows];
  const choose = (column, row = 0) => screen.goTo(within(columns, column) * rows + within(rows, row));
  const move = (across, up) => () => choose(positions()[0] + across, positions()[1] + up);

  for (const slider of sliders) slider.oninput = () => choose(...sliders.map((each) => each.valueAsNumber));
  screen.onChange(() => {
    screen.stops[screen.current].values.forEach((text, place) => {
      setSlider(sliders[place], positions()[place], text);
      dials[place].querySelector(".gd-setting > span").textContent = text;
    });
  });
  screen.video.defaultPlaybackRate = screen.video.playbackRate = Math.max(speed, SLOWEST_SPEED);
  const map = figure.querySelector(".gd-map");
  if (map) connectMap(map, (across, up) => choose(Math.floor(across * columns), Math.floor(up * rows)));
  if (sliders.length === 1) return {};

  const [back, forward] = [move(-1, 0), move(1, 0)];
  const beats = screen.stops.flatMap((stop, index) => (stop.beat ? [index] : []));
  const jumpTo = (beat) => screen.goTo(beat ?? screen.current);
  return {
    play() {},
    back,
    forward,
    up: move(0, 1),
    down: move(0, -1),
    previous_beat: beats.length ? () => jumpTo(beats.findLast((beat) => beat < screen.current)) : back,
    next_beat: beats.length ? () => jumpTo(beats.find((beat) => beat > screen.current)) : forward,
  };
}

// `pointAt` is given shares of the map's width and height, from its bottom left.
function connectMap(map, pointAt) {
  function follow({ clientX, clientY }) {
    const { left, bottom, width, height } = map.getBoundingClientRect();
    pointAt((clientX - left) / width, (bottom - clientY) / height);
  }
  map.onpointerdown = (event) => {
    if (event.button !== 0) return;
    map.setPointerCapture(event.pointerId);
    follow(event);
  };
  map.onpointermove = (event) => map.hasPointerCapture(event.pointerId) && follow(event);
}
