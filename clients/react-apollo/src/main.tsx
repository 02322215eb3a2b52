import { ApolloProvider } from "@apollo/client/react";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { client } from "./client";
import { Thread } from "./Thread";
import "./style.css";

// The settings are read once, from the address.
addEventListener("hashchange", () => location.reload());

createRoot(document.getElementById("app")!).render(
  <StrictMode>
    <ApolloProvider client={client}>
      <Thread />
    </ApolloProvider>
  </StrictMode>,
);
