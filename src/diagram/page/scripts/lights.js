// Lights the states and arrows of a picture.

/**
 * @param {Element} picture
 * @param {{active: number[], suspended: number[], arrows: string[]}} lights
 */
export function light(picture, { active, suspended, arrows }) {
  for (const element of picture.querySelectorAll(".active, .suspended, .lit")) {
    element.classList.remove("active", "suspended", "lit");
  }
  const node = (/** @type {number} */ state) => picture.querySelector(`[data-state="${state}"]`);
  for (const state of active) node(state)?.classList.add("active");
  for (const state of suspended) node(state)?.classList.add("suspended");
  for (const arrow of arrows) {
    for (const element of picture.querySelectorAll(`[data-arrows~="${arrow}"]`)) element.classList.add("lit");
  }
}
