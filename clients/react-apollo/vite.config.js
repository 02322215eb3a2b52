// In a workspace that holds another React, Apollo must take the same one as the app.
export default { resolve: { dedupe: ["react", "react-dom"] } };
