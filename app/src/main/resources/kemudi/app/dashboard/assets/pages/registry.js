// The repositories of the built-in registry.

import { json } from "../api/http.js";
import { pageAt } from "../shell/address.js";
import { searchBox, searched } from "../ui/controls.js";
import { el, fill } from "../ui/dom.js";
import { bytes, count } from "../ui/format.js";
import { chips, heading, link, muted, table, toolbar } from "../ui/layout.js";
import { command, empty } from "../ui/states.js";
import { status } from "../ui/status.js";

const MOST_TAGS = 4;

/** @param {Repository} repository */
const tagsOf = ({ images }) => images.flatMap(({ tags }) => tags);

/** @param {Repository} repository */
function row(repository) {
  const { name, images } = repository;
  const tags = tagsOf(repository);
  const pods = images.flatMap((image) => image.pods).length;
  return [
    el("strong", {}, link(pageAt(["registry", ...name.split("/")]), name)),
    [
      chips(tags.slice(0, MOST_TAGS)),
      tags.length > MOST_TAGS && muted(`and ${tags.length - MOST_TAGS} more`),
    ],
    bytes(Math.max(0, ...images.map(({ size }) => size))),
    pods > 0 ? status("sound", count(pods, "pod")) : status("skipped", "No pod"),
  ];
}

/** @param {Visit} visit */
export async function page({ signal }) {
  /** @type {Repository[]} */
  const repositories = await json("/registry", { signal });
  const title = heading("Registry", {
    below: "Pods name these images localhost:5000/REPOSITORY:TAG, on every node.",
  });
  if (repositories.length === 0) {
    const push = command("crane copy nginx:1.27 localhost:5000/web:1");
    return [title, empty("registry", "No images yet", "Push one with any registry client:", push)];
  }
  const view = el("div");
  function draw() {
    const matches = searched();
    const shown = repositories.filter((each) => matches([each.name, ...tagsOf(each)].join(" ")));
    const none = empty("search", "Nothing matches", "The search looks at names and tags.");
    fill(
      view,
      shown.length > 0
        ? table(["Repository", "Tags", "Largest image", "Run by"], shown.map(row))
        : none,
    );
  }
  draw();
  return [
    title,
    toolbar(searchBox("Search images", draw), muted(count(repositories.length, "repository"))),
    view,
  ];
}
