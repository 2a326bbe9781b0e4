// What the scripts in html.bats use to work the page as a person would.
const said = [];
const output = document.body.appendChild(document.createElement("output"));

function say(...values) {
	said.push(JSON.stringify(values));
	output.textContent = btoa(said.join("\n"));
}

const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((found) => found.textContent);
const tile = (name) => all("#map > .tile").find((found) => found.ariaLabel.startsWith(name));
const press = (key) => document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));

function type(text) {
	const [search] = all("#search");
	search.value = text;
	search.dispatchEvent(new Event("input"));
	return new Promise((resolve) => setTimeout(resolve, 500));
}

addEventListener("error", (event) => say(event.message));
