// Shows the view that the address names, and hands it the keys.

import { annotate } from "./annotate.js";
import { get, link } from "./api.js";
import { comparisons, flips } from "./compare.js";
import { fill, h, problem } from "./dom.js";
import { overview } from "./overview.js";
import { pair, run } from "./run.js";
import { runs } from "./runs.js";

/** @type {Record<string, (study: Study, params: Record<string, string>) => View | Promise<View>>} */
const VIEWS = { "": overview, runs, run, pair, comparisons, flips };
const TABS = [
  ["", "Overview"],
  ["runs", "Runs"],
  ["comparisons", "Comparisons"],
];

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const nav = /** @type {HTMLElement} */ (document.querySelector("nav"));
const loading = get("study");
/** @type {View | undefined} */
let view;

async function show() {
  const address = location.hash;
  const [name, query] = address.slice(2).split("?");
  const params = Object.fromEntries(new URLSearchParams(query));
  /** @type {View} */
  let next;
  try {
    const study = await loading;
    if (study.mode === "browse") {
      fill(
        nav,
        TABS.map(([tab, title]) =>
          h("a", { href: link(tab), "aria-current": tab === name ? "page" : null }, title),
        ),
      );
      next = await (Object.hasOwn(VIEWS, name) ? VIEWS[name] : overview)(study, params);
    } else {
      fill(
        nav,
        `${study.annotator} · ${study.mode === "annotate" ? "annotating" : "adjudicating"}`,
      );
      next = await annotate(study, params);
    }
  } catch (error) {
    next = { title: "Error", content: problem(error) };
  }
  // The user may have gone on while this view was on its way.
  if (address !== location.hash) return;
  view = next;
  document.title = `${view.title} · trajlab`;
  fill(main, view.content).focus({ preventScroll: true });
  scrollTo(0, 0);
  view.shown?.();
}

addEventListener("hashchange", show);
addEventListener("keydown", (event) => {
  const target = event.target instanceof Element ? event.target : main;
  if (target.matches("input, select, textarea") || event.altKey) return;
  const act = view?.keys?.[(event.ctrlKey || event.metaKey ? "Ctrl+" : "") + event.key];
  if (!act) return;
  event.preventDefault();
  if (!event.repeat || !view?.writes) act();
});
await show();
