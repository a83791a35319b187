// Starts Debian's browsers, each with a fresh profile, and unable to look up any host's name.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { chromium } from "playwright-core";

function onPath(program) {
  const found = process.env.PATH.split(":")
    .map((folder) => path.join(folder, program))
    .find((file) => fs.existsSync(file));
  assert.ok(found, `${program} is not on PATH`);
  return found;
}

export function launchChromium() {
  const offline = ["background-networking", "component-update", "sync", "quic", "gpu"];
  const args = [
    ...offline.map((feature) => `--disable-${feature}`),
    "--no-first-run",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ];
  return chromium.launch({ executablePath: onPath("chromium"), args });
}

/**
 * Playwright drives only its own build of Firefox. Puppeteer drives any, by WebDriver BiDi, and its
 * profile already turns off updates, telemetry and safe browsing.
 */
export async function launchFirefox() {
  const { launch } = await import("puppeteer-core");
  const extraPrefsFirefox = {
    "network.dns.disabled": true,
    "network.trr.mode": 5, // no DNS over HTTPS
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": false,
    "network.connectivity-service.enabled": false,
    "app.normandy.enabled": false,
    "browser.region.update.enabled": false,
    "dom.push.connection.enabled": false,
    "toolkit.telemetry.unified": false,
  };
  return launch({ browser: "firefox", executablePath: onPath("firefox-esr"), extraPrefsFirefox });
}
