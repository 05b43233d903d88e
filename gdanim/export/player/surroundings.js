// Living in a page: pausing while out of sight, leaving a slide deck its keys, and coming Back.

// The reveal.js deck that the player is in, if any: by the name of its frame, or pasted into a slide.
function deckAround(figure) {
  if (window.name === "gdanim-slide") {
    const giveBackFocus = (event) => {
      const isStillNeeded = event.type === "click" && event.target.matches("select, [type=number]");
      if (!isStillNeeded && !document.fullscreenElement) parent.focus();
    };
    document.addEventListener("click", (event) => event.detail > 0 && giveBackFocus(event));
    figure.querySelector("select")?.addEventListener("change", giveBackFocus);
    return {
      announcesSlides: true,
      pass(event) {
        event.preventDefault();
        parent.postMessage(JSON.stringify({ method: "triggerKey", args: [event.keyCode] }), "*");
        parent.focus();
      },
    };
  }
  return figure.closest(".reveal > .slides") && { announcesSlides: false, pass() {} };
}

function pauseOutOfSight(figure, screen, deck) {
  let isOnScreen = true;
  let isOnItsSlide = !deck?.announcesSlides;
  const update = () => screen.setInSight(isOnScreen && isOnItsSlide && !document.hidden);
  new IntersectionObserver((entries) => {
    isOnScreen = entries.at(-1).isIntersecting;
    update();
  }).observe(figure);
  document.addEventListener("visibilitychange", update);
  addEventListener("message", ({ data, source }) => {
    if (source !== parent || !["slide:start", "slide:stop"].includes(data)) return;
    isOnItsSlide = data === "slide:start";
    update();
  });
  update();
}

// Returns whether the reader has come back to the player, which is then as they left it.
function restoreOnReturn(figure, screen) {
  const speed = figure.querySelector("select");
  const place = [...document.querySelectorAll(".gdanim")].indexOf(figure);
  const key = `gdanim ${location.pathname} ${place}`;
  try {
    const storage = sessionStorage;
    addEventListener("pagehide", () => {
      storage.setItem(key, JSON.stringify({ stop: screen.current, plays: screen.isPlaying, rate: speed?.value }));
    });
    const left = JSON.parse(storage.getItem(key));
    if (!left || performance.getEntriesByType("navigation")[0]?.type !== "back_forward") return false;
    if (speed && left.rate) {
      speed.value = left.rate;
      speed.onchange();
    }
    screen.goTo(left.stop);
    if (left.plays) screen.play();
    return true;
  } catch {
    return false; // a sandboxed frame has no storage, and starts afresh
  }
}
