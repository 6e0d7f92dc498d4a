// Building elements. Strings only ever become text nodes, so a name or a chat line cannot become markup.

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** h("p.note", {id: "x", onclick}, "text", child). The attributes may be left out, and false children are. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

/** Replace an element's children. The focus stays on the control with the same words, if there still is one. */
export function fill(element, ...children) {
  const nameOf = (control) => control.getAttribute("aria-label") ?? control.textContent;
  const focused = element.contains(document.activeElement) ? nameOf(document.activeElement) : null;
  element.replaceChildren(...present(children));
  if (focused) [...element.querySelectorAll("button")].find((control) => nameOf(control) === focused)?.focus();
  return element;
}

/** Like `fill`, but only when `state` has changed: a button that is replaced under a finger loses the tap. */
export function refill(element, state, children) {
  const key = JSON.stringify(state);
  if (element.filledFor !== key) fill(element, children());
  element.filledFor = key;
}

/** A handler that ignores further presses until its work is done. */
function oneAtATime(action) {
  return async (event) => {
    const control = event.currentTarget;
    event.preventDefault();
    if (control.hasAttribute("aria-busy")) return;
    control.setAttribute("aria-busy", "true");
    try {
      await action();
    } finally {
      control.removeAttribute("aria-busy");
    }
  };
}

export function button(label, action, kind = "", attributes = {}) {
  return h(kind ? `button.${kind}` : "button", { type: "button", onclick: oneAtATime(action), ...attributes }, label);
}

export const iconButton = (icon, label, action) =>
  button("", action, `icon.${icon}`, { "aria-label": label, title: label });

export const form = (action, ...children) => h("form", { onsubmit: oneAtATime(action) }, children);

export const field = (label, control) => h("label.field", h("span", label), control);

/** A select of [value, label, disabled] rows. */
export function choice(options, chosen) {
  const option = ([value, label, disabled]) => h("option", { value, disabled, selected: value === chosen }, label);
  return h("select", options.map(option));
}

export function grid(headings, rows) {
  const row = ([first, ...rest]) => h("tr", h("th", { scope: "row" }, first), rest.map((cell) => h("td", cell)));
  const head = h("tr", headings.map((heading) => h("th", { scope: "col" }, heading)));
  return h("table", h("thead", head), h("tbody", rows.map(row)));
}

/** Whether a key press is meant for a field, a dialog or the browser, and so is no shortcut. */
export const isTaken = (event) =>
  event.ctrlKey || event.metaKey || event.altKey || event.target.closest?.("input[type=text], select, dialog");
