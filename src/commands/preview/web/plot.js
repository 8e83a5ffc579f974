// The error by frame, the way to the worst, and the heat map's legend. All are about the layers that are shown.

import { clamp, element, make, millimetres, part, stage } from "./data.js";
import { HEAT, cssColour } from "./paints.js";

/** @import {Camera} from "./camera.js" */
/** @import {Errors} from "./errors.js" */
/** @import {Player} from "./player.js" */

/** How far a finger goes sideways before it scrubs, in pixels. */
const SIDEWAYS = 10;

/**
 * @param {string} id
 * @param {string} path
 */
const trace = (id, path) => element(id, SVGPathElement).setAttribute("d", path);

/** @param {number} frame Counted through all clips. */
const clipOf = (frame) => stage.clips.findLast((clip) => clip.first_frame <= frame) ?? stage.clips[0];

/**
 * Plots the player's clip, as the slider below it has it, on the scale of all clips.
 * @param {Player} player
 */
function drawPlot({ errors, clip }) {
  const shares = errors.shares.slice(clip.first_frame, clip.first_frame + clip.frame_count);
  /** @param {number} share */
  const level = (share) => 100 - (92 * share) / Math.max(errors.largest, 1);
  /** @param {number} floor */
  const barsAbove = (floor) =>
    `M0 ${level(floor)}${shares.map((share) => `V${level(Math.max(share, floor))}h1`).join("")}V${level(floor)}z`;
  element("plot", SVGSVGElement).setAttribute("viewBox", `0 0 ${clip.frame_count} 100`);
  trace("plot-errors", barsAbove(0));
  trace("plot-excess", barsAbove(1));
  trace("plot-tolerance", `M0 ${level(1)}H${clip.frame_count}`);
}

/** @param {Errors} errors */
function writeCaptions(errors) {
  const { tolerance, stops, shares, largest, worstFrame } = errors;
  part("tolerance").textContent = tolerance === null ? "each layer's tolerance" : `tolerance ${millimetres(tolerance)}`;
  part("thinned").textContent = stops
    ? `Thinned: the heat map and the source have ${stops.length} of ${shares.length} frames, the worst of each run`
    : "";
  const ticks =
    tolerance === null
      ? ["0", `${errors.label(largest)} of the tolerance`]
      : ["0", errors.label(largest / 2), errors.label(largest)];
  part("ticks").replaceChildren(...ticks.map((tick) => make("span", tick)));

  const worst = errors.worstOn(worstFrame);
  Object.assign(part("worst"), { disabled: !worst, textContent: "No error on any frame" });
  if (!worst) return;
  const clip = clipOf(worstFrame);
  const layer = stage.layers.length > 1 ? ` in ${worst.layer.name}` : "";
  const frame = String(worstFrame - clip.first_frame);
  let when = `frame ${frame}`;
  if (stage.clips.length > 1) when += ` of ${clip.name}`;
  else if (worst.compared.in_source !== frame) when += ` (${worst.compared.in_source} in the source)`;
  // Among layers, the worst is the one that uses most of its own tolerance.
  part("worst").textContent =
    `Worst${layer ? " for its tolerance" : ""}: ${millimetres(worst.error)}${layer} on ${when}`;
}

/** @param {Player} player */
function writeLegend(player) {
  part("legend").hidden = player.view !== "error" || player.errors.layers.length === 0;
  if (part("legend").hidden) return;
  const worst = player.errors.worstOn(player.frameInBake);
  part("worst-point").textContent = worst
    ? `○ ${millimetres(worst.error)} at point ${worst.compared.worst_point} of ${worst.compared.worst_object}`
    : "No error on this frame";
}

/**
 * @param {Player} player
 * @param {Camera} camera
 */
function showWorst(player, camera) {
  const { worstFrame } = player.errors;
  const worst = player.errors.worstOn(worstFrame);
  if (!worst) return;
  player.showView("error");
  player.clip = clipOf(worstFrame);
  player.pauseAt(worstFrame - player.clip.first_frame);
  writeLegend(player);
  const [picture, legend] = [camera.canvas, part("legend")].map((each) => each.getBoundingClientRect());
  camera.aim(worst.compared.worst_position, legend.right > picture.left + picture.width / 2 - 20 ? legend.height : 0);
}

/**
 * @param {Player} player
 * @param {() => void} changed
 */
function scrubOnPlot(player, changed) {
  const plot = element("plot", SVGSVGElement);
  /** @param {MouseEvent} event */
  const goTo = (event) => {
    const { left, width } = plot.getBoundingClientRect();
    player.pauseAt(clamp(Math.floor(((event.clientX - left) / width) * player.clip.frame_count), 0, player.lastFrame));
    changed();
  };
  // A finger may be starting to scroll the page, so it counts only as a tap, or once it has gone sideways.
  let start = { x: 0, y: 0 };
  let scrubs = false;
  plot.onclick = goTo;
  plot.onpointerdown = (event) => {
    start = { x: event.clientX, y: event.clientY };
    scrubs = event.pointerType === "mouse" && event.buttons === 1;
    if (scrubs) goTo(event);
  };
  plot.onpointermove = (event) => {
    if (event.buttons !== 1) return;
    scrubs ||= Math.abs(event.clientX - start.x) > Math.max(SIDEWAYS, Math.abs(event.clientY - start.y));
    if (scrubs) goTo(event);
  };
}

/**
 * @param {Player} player
 * @param {Camera} camera
 * @param {() => void} changed
 * @returns {() => void} Brings all three up to date with the player.
 */
export function errorPlot(player, camera, changed) {
  part("errors").hidden = stage.layers.every((layer) => !layer.comparison);
  part("ramp").style.background = `linear-gradient(to right, ${HEAT.map(cssColour).join()})`;
  scrubOnPlot(player, changed);
  part("worst").onclick = () => {
    showWorst(player, camera);
    changed();
  };
  /** @type {Partial<Player>} */
  let drawn = {};
  return () => {
    if (drawn.errors !== player.errors || drawn.clip !== player.clip) {
      drawn = { errors: player.errors, clip: player.clip };
      drawPlot(player);
      writeCaptions(player.errors);
    }
    trace("plot-cursor", `M${Math.floor(player.frame) + 0.5} 0V100`);
    writeLegend(player);
  };
}
