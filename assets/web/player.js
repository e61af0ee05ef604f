// The replay player's controls. It loads a film, which is a script that calls `showFilm`.

import { loadArt } from "./art.js";
import { Replay } from "./replay.js";
import { Stage } from "./stage.js";

const root = document.querySelector(".player");
const find = (selector) => root.querySelector(selector);
const [canvas, status, button, timeBar, speed, moment] = ["canvas", "[role=status]", "button", "input", "select", ".moment"].map(find);
const query = new URLSearchParams(location.search);

class Player {
  playing = false;
  time = 0; // in ticks

  constructor(replay, stage) {
    Object.assign(this, { replay, stage, rate: replay.setting.ticksPerSecond });
    root.querySelectorAll("bdi").forEach((label, side) => (label.textContent = replay.file.names[side]));
    timeBar.max = replay.ticks;
    timeBar.oninput = () => this.seek(timeBar.valueAsNumber);
    button.onclick = canvas.onclick = () => this.play(!this.playing);
    canvas.onkeydown = timeBar.onkeydown = (event) => this.press(event);
    moment.onclick = (event) => this.share(event);
    addEventListener("resize", () => this.fit());
    const start = query.get("t");
    this.time = (Number(start) || 0) * this.rate;
    this.fit();
    root.scrollIntoView({ block: "nearest" });
    this.play(start === null && !matchMedia("(prefers-reduced-motion)").matches);
  }

  fit() {
    this.stage.fit(find(".controls").clientWidth, Math.max(innerHeight - 160, 220));
    this.seek(this.time);
  }

  play(playing) {
    if (playing && this.time >= this.replay.ticks) this.seek(0);
    this.playing = playing;
    button.textContent = playing ? "Pause" : "Play";
    cancelAnimationFrame(this.request);
    let before;
    const frame = (now) => {
      const seconds = Math.min((now - (before ?? now)) / 1000, 0.25); // a hidden tab gets no frames
      before = now;
      this.seek(this.time + seconds * this.rate * speed.value);
      if (this.time >= this.replay.ticks) this.play(false);
      else this.request = requestAnimationFrame(frame);
    };
    if (playing) this.request = requestAnimationFrame(frame);
  }

  seek(time) {
    const { replay } = this;
    this.time = Math.min(Math.max(time, 0), replay.ticks);
    this.stage.draw(this.time);
    const [seconds, tally] = [Math.floor(this.time / this.rate), replay.tally(this.time)];
    const ended = this.time >= replay.ticks;
    timeBar.value = Math.floor(this.time);
    timeBar.ariaValueText = find("output").value = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    // A score that is worked out from rounded places can be a point out, so the result has the last word.
    const shown = (ended && replay.file.result.score) || tally;
    root.querySelectorAll(".score span").forEach((label, side) => (label.textContent = shown[side]));
    query.set("t", (this.time / this.rate).toFixed(2));
    moment.href = `?${query}`;
    say(ended ? this.verdict() : "");
  }

  verdict() {
    const { names, result } = this.replay.file;
    return result.winner === null ? "The battle is a tie." : `The winner is \u2068${names[result.winner]}\u2069.`;
  }

  press(event) {
    const step = { ArrowLeft: -this.rate, ArrowRight: this.rate }[event.key];
    if (step) this.seek(this.time + step);
    else if (event.key === " ") this.play(!this.playing);
    else return;
    event.preventDefault();
  }

  async share(event) {
    event.preventDefault();
    this.play(false);
    history.replaceState(null, "", moment.href);
    try {
      await navigator.clipboard.writeText(moment.href);
      say("The link is copied.");
    } catch {
      say("The link is in the address bar."); // only a secure page may use the clipboard
    }
  }
}

/** Shows a sentence under the picture. A screen reader speaks each change, so none is repeated. */
function say(sentence) {
  if (status.textContent !== sentence) status.textContent = sentence;
}

window.showFilm = async (file, setting) => {
  const [replay, stamp] = await Promise.all([Replay.open(file, setting), loadArt(JSON.parse(find("script").text))]);
  new Player(replay, new Stage(canvas, stamp, replay));
};

const game = encodeURIComponent(query.get("game"));
const film = Object.assign(document.createElement("script"), { src: root.dataset.film || `films/${game}.js` });
film.onerror = () => say(root.dataset.film ? "The battle did not arrive. Reload the page." : "That game is not in the folder “films” beside this page.");
if (!root.dataset.film) find(".download").href = `replays/${game}.replay`;
document.head.append(film);
