// Registers the declarations that the build recorded, so that listing them needs no Python.

export default () => RECORDS;
