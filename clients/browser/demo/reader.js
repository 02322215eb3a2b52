// The header that the demo's pages share: who is reading, and links that are signed in.
const choice = /** @type {HTMLSelectElement} */ (document.getElementById("user"));

/** A real site asks its own backend here.
 * @param {string} user */
async function tokenOf(user) {
  const response = user && (await fetch(`demo/${user}/token`));
  return response && response.ok ? response.text() : null;
}

export const getToken = () => tokenOf(choice.value);

/** @param {() => unknown} listener */
export const onReaderChange = (listener) => choice.addEventListener("change", listener);

// The choice is stored for each window, so that two windows can be two readers.
choice.value = sessionStorage.getItem("user") ?? choice.value;
onReaderChange(() => sessionStorage.setItem("user", choice.value));

tokenOf("demo-admin").then((token) => {
  if (!token) return;
  document.getElementById("console")?.setAttribute("href", `admin#token=${token}`);
  document.getElementById("explorer")?.setAttribute("href", `graphql#thread=demo&token=${token}`);
});
