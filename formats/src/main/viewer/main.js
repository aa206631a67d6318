// Starts the viewer for what the page holds: a profile, or a comparison of two.

import { byId } from "./common/dom.js";
import { setRuntimeName } from "./common/kinds.js";
import { openDiff } from "./diff-page.js";
import { openProfile } from "./profile-page.js";

/** @import { DiffData, ProfileData } from "./data/page-data.js" */

async function start() {
  const notice = byId("notice", HTMLElement);
  notice.textContent = "Loading…";
  try {
    /** @type {ProfileData | DiffData} */
    const data = JSON.parse(byId("data", HTMLScriptElement).text);
    setRuntimeName(data.runtimeName);
    const otherPage = "series" in data ? "diff" : "profile";
    for (const unused of document.querySelectorAll(`[data-page=${otherPage}]`)) {
      unused.remove();
    }
    await ("series" in data ? openProfile(data) : openDiff(data));
  } catch (error) {
    notice.hidden = false;
    notice.textContent = `This browser cannot show the profile: ${error}`;
    throw error;
  }
  document.body.ariaBusy = "false";
}

start();
