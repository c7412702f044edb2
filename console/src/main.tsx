import type { ReactNode } from "react";
import { createRoot } from "react-dom/client";
import { logOut, useSession } from "./api/session";
import { ContextBar } from "./ContextBar";
import { Catalog } from "./data/Catalog";
import { LoadPage } from "./data/LoadPage";
import logo from "./logo.svg";
import { Access } from "./pages/Access";
import { History } from "./pages/History";
import { Login } from "./pages/Login";
import { Warehouses } from "./pages/Warehouses";
import "./style.css";
import { applyTheme, link, useAction, useRoute, useTheme } from "./ui/hooks";
import { Worksheets } from "./worksheets/Worksheets";

const PAGES: { route: string; title: string; Page: (props: { path: string[] }) => ReactNode }[] = [
  { route: "worksheets", title: "Worksheets", Page: Worksheets },
  { route: "data", title: "Databases", Page: Catalog },
  { route: "load", title: "Load data", Page: LoadPage },
  { route: "history", title: "Query history", Page: History },
  { route: "warehouses", title: "Warehouses", Page: Warehouses },
  { route: "access", title: "Users and roles", Page: Access },
];

function Console() {
  const session = useSession();
  const [route, ...path] = useRoute();
  const otherTheme = useTheme() === "dark" ? "light" : "dark";
  const leaving = useAction();
  if (!session) return <Login />;
  const current = PAGES.find((page) => page.route === route) ?? PAGES[0];
  return (
    <div className="console">
      <nav>
        <div className="brand">
          <img src={logo} alt="" />
          Firn
        </div>
        {PAGES.map((page) => (
          <a key={page.route} href={link(page.route)} aria-current={page === current}>
            {page.title}
          </a>
        ))}
        <span className="grow" />
        <small>{session.user}</small>
        <button onClick={() => applyTheme(otherTheme)}>Use {otherTheme} theme</button>
        <button onClick={() => leaving.start(logOut)}>Log out</button>
      </nav>
      <main>
        <ContextBar session={session} />
        {/* What a page lists depends on the role, but a worksheet must outlive its own USE ROLE. */}
        <current.Page key={current.Page === Worksheets ? "" : session.role} path={path} />
      </main>
    </div>
  );
}

applyTheme();
createRoot(document.getElementById("root")!).render(<Console />);
