import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { DecisionDialog } from "./approvals/dialog.tsx";
import { ApprovalsPage } from "./approvals/page.tsx";
import { storedText, useCell } from "./cell.ts";
import { useKeys } from "./keys.ts";
import { OverviewPage } from "./overview/page.tsx";
import { approvalsLink, go, lastList, overviewLink, route, runsLink, schedulesLink } from "./route.ts";
import { RunPage } from "./run/page.tsx";
import { RunsPage } from "./runs/page.tsx";
import { SchedulesPage } from "./schedules/page.tsx";
import { useScrollMemory } from "./scroll.ts";
import { needsToken, token, useLoaded, view, withQuery } from "./server.ts";
import type { Overview } from "./shared.ts";
import { Freshness } from "./ui/freshness.tsx";
import { Icon } from "./ui/icon.tsx";
import { Shortcuts } from "./ui/shortcuts.tsx";
import { SignIn } from "./ui/sign-in.tsx";
import { Toast } from "./ui/toast.tsx";

const chosenTheme = storedText("theme");

function switchTheme(): void {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (chosenTheme.get() || system) === "dark" ? "light" : "dark";
  chosenTheme.set(next === system ? "" : next);
}

export function App() {
  const theme = useCell(chosenTheme);
  useLayoutEffect(() => {
    document.documentElement.style.colorScheme = theme;
  }, [theme]);
  return useCell(needsToken) ? <SignIn /> : <Shell />;
}

function Shell() {
  const { page, runId, query } = useCell(route);
  const [isHelping, setHelping] = useState(false);
  const overview = useLoaded("", (signal) => view<Overview>("overview", {}, signal), 3000);
  useScrollMemory(page === "run" ? runId : withQuery(`#/${page}`, query), page !== "run");
  const approvals = overview.data?.approvals;
  const current = (...pages: string[]) => (pages.includes(page) ? "page" : undefined);

  useKeys({
    "?": () => setHelping(true),
    "1": () => go(runsLink()),
    "2": () => go(approvalsLink()),
    "3": () => go(overviewLink()),
    "4": () => go(schedulesLink()),
    t: switchTheme,
  });
  useEffect(() => {
    document.title = `${page === "run" ? runId : page.replace(/^./, (first) => first.toUpperCase())} · dacapo`;
  }, [page, runId]);

  return (
    <>
      <header class="top">
        <a class="brand" href={runsLink()}>
          <img src="icon.svg" alt="" width="22" height="22" />
          dacapo
        </a>
        <nav aria-label="Pages">
          <a href={page === "run" ? lastList.get() : runsLink()} aria-current={current("runs", "run")}>
            Runs
          </a>
          <a href={approvalsLink()} aria-current={current("approvals")}>
            Approvals
            {approvals && approvals.count > 0 && (
              <span class="count">{`${approvals.count}${approvals.isMore ? "+" : ""}`}</span>
            )}
          </a>
          <a href={overviewLink()} aria-current={current("overview")}>
            Overview
          </a>
          <a href={schedulesLink()} aria-current={current("schedules")}>
            Schedules
          </a>
        </nav>
        <Freshness />
        <button type="button" class="plain" aria-label="Keyboard shortcuts" onClick={() => setHelping(true)}>
          <Icon name="keyboard" />
        </button>
        <button type="button" class="plain" aria-label="Switch between light and dark" onClick={switchTheme}>
          <Icon name="contrast" />
        </button>
        {token.get() && (
          <button type="button" class="plain" onClick={() => token.set("")}>
            Sign out
          </button>
        )}
      </header>
      <main class={`page-${page}`}>
        {page === "runs" && <RunsPage query={query} overview={overview.data} />}
        {page === "run" && <RunPage key={runId} runId={runId} query={query} />}
        {page === "approvals" && <ApprovalsPage query={query} />}
        {page === "overview" && <OverviewPage query={query} />}
        {page === "schedules" && <SchedulesPage query={query} />}
      </main>
      <DecisionDialog />
      <Toast />
      {isHelping && <Shortcuts onClose={() => setHelping(false)} />}
    </>
  );
}
