// What the scripts in the tests of the HTML report use to work the page as a person would.
const say = (...values) => parent.postMessage(JSON.stringify(values), "*");
const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((found) => found.textContent);
const tile = (name) => all("#map > .tile").find((found) => found.ariaLabel.startsWith(name));
const cell = (name) => all("td.name").find((found) => found.textContent === name);
const press = (key) => document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
const number = (text) => Number(text.replace("\u2212", "-").replace(/[^-\d]/g, ""));
const isReloaded = performance.getEntriesByType("navigation")[0].type === "reload";

async function until(isMet) {
	const deadline = Date.now() + 60000;
	while (!isMet()) {
		if (Date.now() > deadline) throw new Error(`never came: ${isMet}`);
		await new Promise((resolve) => setTimeout(resolve, 10));
	}
}

function type(text) {
	const [search] = all("#search");
	search.value = text;
	search.dispatchEvent(new Event("input"));
	return until(() => !all("[aria-busy]").length);
}

function choose(selector, value) {
	const [menu] = all(selector);
	menu.value = value;
	menu.dispatchEvent(new Event("change"));
}

// Back for -1, and Forward for 1.
function travel(steps) {
	history.go(steps);
	return new Promise((resolve) => addEventListener("popstate", resolve, { once: true }));
}

// The script then runs anew, with isReloaded true.
const reload = () => new Promise(() => location.reload());

// As a link to the row would.
function select(name) {
	history.replaceState(null, "", `#${new URLSearchParams({ row: name })}`);
	dispatchEvent(new PopStateEvent("popstate"));
}

// [name, old, new] for each line of a diff's table.
const lines = () => all("#rows tr").map(({ cells }) => [cells[0].textContent, number(cells[2].textContent), number(cells[3].textContent)]);

// The numbers and then the name in each line of a list.
const listed = (selector) => all(`${selector} li`).map((line) =>
	[...[...line.querySelectorAll(".figure")].map((figure) => number(figure.textContent)), line.lastChild.textContent]);

// The colour of some layers on top of each other, as [red, green, blue] from 0 to 255.
function blend(colours) {
	const canvas = new OffscreenCanvas(1, 1).getContext("2d");
	for (canvas.fillStyle of colours) canvas.fillRect(0, 0, 1, 1);
	return [...canvas.getImageData(0, 0, 1, 1).data.slice(0, 3)];
}

// The contrast ratio of WCAG 2, between an element's text and what lies behind it.
function contrastOf(found, pseudo) {
	const layers = [];
	for (let layer = found; layer; layer = layer.parentElement) layers.unshift(getComputedStyle(layer).backgroundColor);
	const linear = (value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
	const luminance = (colour) => colour.reduce((sum, value, i) => sum + [0.2126, 0.7152, 0.0722][i] * linear(value / 255), 0);
	const both = [blend(layers), blend([...layers, getComputedStyle(found, pseudo).color])].map(luminance);
	return (Math.max(...both) + 0.05) / (Math.min(...both) + 0.05);
}

const withText = () => all("body *").filter((found) => found.checkVisibility() &&
	[...found.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim()));

// Firefox gives an inline element a scrollWidth, but no clientWidth.
const isCut = (found) => (found.clientWidth && found.scrollWidth > found.clientWidth + 1) || found.getBoundingClientRect().right > innerWidth;

async function drive(script) {
	addEventListener("error", (event) => say(event.message));
	try {
		// The page first unpacks its rows.
		await until(() => all("#trail button").length);
		await script();
	} catch (error) {
		say(String(error));
	}
	parent.postMessage(null, "*");
}
