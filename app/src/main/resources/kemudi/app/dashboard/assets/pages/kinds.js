// Every kind that the cluster serves, custom ones included.

import { discover } from "../api/kinds.js";
import { pageAt } from "../shell/address.js";
import { searchBox, searched } from "../ui/controls.js";
import { el, fill } from "../ui/dom.js";
import { plural } from "../ui/format.js";
import { card, heading, lines, link, toolbar } from "../ui/layout.js";
import { empty } from "../ui/states.js";

/**
 * The everyday groups first, then those that users added, then the rest.
 * @param {string} group
 */
function rank(group) {
  if (["", "apps", "batch", "networking.k8s.io"].includes(group)) return 0;
  return /\.(k8s|openshift)\.io$|^\w+$/.test(group) ? 2 : 1;
}

export async function page() {
  const kinds = (await discover())
    .filter(({ verbs }) => verbs.includes("list"))
    .sort(
      (a, b) =>
        rank(a.group) - rank(b.group) ||
        a.group.localeCompare(b.group) ||
        a.name.localeCompare(b.name),
    );
  const view = el("div");

  function draw() {
    const matches = searched();
    const shown = kinds.filter((kind) => matches([kind.id, ...kind.shortNames].join(" ")));
    const groups = [...Map.groupBy(shown, ({ group }) => group)].map(([group, members]) =>
      card(
        el("h2", {}, group || "core"),
        lines(members.map(({ id, name }) => link(pageAt(["browse", id]), plural(name)))),
      ),
    );
    const none = empty("search", "No kind matches", "Search by name, short name or group.");
    fill(view, groups.length > 0 ? el("div", { class: "kinds" }, groups) : none);
  }

  draw();
  const search = searchBox("Search kinds", draw);
  search.addEventListener(
    "keydown",
    ({ key }) => key === "Enter" && view.querySelector("a")?.click(),
  );
  return [heading("All kinds"), toolbar(search), view];
}
