export default { base: "/console/", build: { chunkSizeWarningLimit: 1500 } };
