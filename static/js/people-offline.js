// "Find a person" for when the server is out of reach. The names and blank forms are fetched ahead.

import { searchKey } from "./search.js";

const MOST_SHOWN = 50;
let kept; // the templates
let keptFrom;

export async function fetchPeople() {
  const address = document.getElementById("people-address")?.dataset.address;
  if (!address || address === keptFrom) return;
  keptFrom = address;
  const html = await fetch(address).then((response) => response.text()).catch(() => "");
  const holder = Object.assign(document.createElement("template"), { innerHTML: html });
  if (holder.content.getElementById("blank-finder")) kept = holder.content;
  else keptFrom = null;
}

export const blankOf = (name) => kept?.getElementById(`blank-${name}`);

// `choose` gets a player, or nothing for a spectator.
export function finder(choose) {
  const sheet = blankOf("finder").content.cloneNode(true);
  const people = JSON.parse(blankOf("finder").dataset.people);
  const [field, list, more, none] = ["find", "found", "found-more", "found-none"].map((id) => sheet.getElementById(id));
  const buttonFor = (person) => {
    const button = Object.assign(document.createElement("button"), { type: "button", className: "button", dir: "auto" });
    button.textContent = person.label;
    button.onclick = () => choose(person);
    return button;
  };
  field.oninput = () => {
    const key = searchKey(field.value);
    const found = people.filter((person) => person.search.includes(key));
    list.replaceChildren(...found.slice(0, MOST_SHOWN).map(buttonFor));
    more.hidden = found.length <= MOST_SHOWN;
    none.hidden = found.length > 0;
  };
  field.oninput();
  sheet.getElementById("a-spectator").onclick = () => choose();
  return sheet;
}
