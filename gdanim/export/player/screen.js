// What is on show: the video and the text below it, always for the same stop.
// A stop is an iteration, a beat or a swept value. It begins at the tick `from`, and is whole at `frame`.

function makeScreen(figure, { fps, loops, stops, words }) {
  const video = figure.querySelector("video");
  const caption = figure.querySelector("figcaption");
  const heading = caption.querySelector(".gd-heading");
  const saying = caption.querySelector(".gd-say > span");
  const runs = [...caption.querySelectorAll(".gd-run")];
  const last = stops.length - 1;
  const listeners = [];
  let current = 0;
  let isPlaying = false;
  let destination = null; // the stop at which playing will halt
  let isInSight = true;
  let wantedTick = null; // until the video is free to go there
  let request = 0;

  function show(index) {
    current = index;
    const stop = stops[index];
    caption.setAttribute("aria-live", isPlaying ? "off" : "polite");
    heading.textContent = stop.heading;
    if (saying) saying.textContent = stop.say;
    runs.forEach((run, place) => {
      const texts = stop.runs[place];
      run.style.visibility = texts ? "" : "hidden";
      run.querySelectorAll(".gd-live > span").forEach((field, at) => {
        field.textContent = texts?.[at] ?? "";
      });
    });
    listeners.forEach((listener) => listener());
  }

  // A seek that is interrupted shows nothing, so during a drag each is left to finish.
  function seek(tick) {
    wantedTick = tick;
    if (tick === null || video.seeking || video.readyState === 0) return;
    wantedTick = null;
    if (video.paused && !video.ended && Math.abs(video.currentTime * fps - tick - 0.5) < 0.01) return;
    video.currentTime = (tick + 0.5) / fps; // the middle of a frame, where rounding cannot pick its neighbour
  }

  function follow() {
    request = requestAnimationFrame(follow);
    if (video.seeking || wantedTick !== null) return;
    const tick = video.currentTime * fps;
    if (destination !== null && tick >= stops[destination].frame) return goTo(destination);
    const index = stops.findLastIndex((stop) => stop.from <= tick);
    if (index >= 0 && index !== current) show(index);
  }

  function runOrRest() {
    cancelAnimationFrame(request);
    if (!isPlaying || !isInSight) return video.pause();
    follow();
    if (!isPlaying) return; // it had already arrived
    video.play().catch((error) => error.name === "NotAllowedError" && goTo(current));
  }

  function goTo(index) {
    isPlaying = false;
    destination = null;
    runOrRest();
    show(Math.max(0, Math.min(last, index)));
    seek(stops[current].frame);
  }

  function play(until = null) {
    const wasPlaying = isPlaying;
    isPlaying = true;
    destination = until;
    if (until !== null && stops[current].beat) {
      seek(stops[current + 1].from - 1); // the speaker has had the pause already
    } else if (!wasPlaying) {
      if (current === last) current = 0;
      seek(Math.max(stops[current].from, stops[current].frame));
    }
    show(current);
    runOrRest();
  }

  video.controls = false;
  video.onloadedmetadata = video.onseeked = () => seek(wantedTick);
  video.onended = () => {
    if (!isPlaying) return;
    const isOver = !loops || destination !== null;
    goTo(isOver ? last : 0);
    if (!isOver) play();
  };
  video.onerror = () => {
    const warning = document.createElement("strong");
    warning.textContent = words.no_video;
    caption.prepend(warning);
  };

  return {
    stops,
    video,
    goTo,
    play,
    get current() { return current; },
    get isPlaying() { return isPlaying; },
    get destination() { return destination; },
    toggle: () => (isPlaying ? goTo(current) : play()),
    onChange: (listener) => listeners.push(listener),
    setInSight(value) {
      isInSight = value;
      runOrRest();
    },
  };
}
