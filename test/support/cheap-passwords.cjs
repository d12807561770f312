// A password takes a quarter of a second otherwise. The installed package's tests keep the real costs.
const { COSTS } = require('../../dist/libs/features/access/users/passwords');

Object.assign(COSTS, [4096, 8, 1]);
