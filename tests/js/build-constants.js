// Stands for what the build writes into the loader. Import it before the modules under test.
globalThis.SITE = {};
