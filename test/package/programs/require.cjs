const cw = require('counterweight');
const { answers } = require('./answers.js');

answers(cw, true).then((found) => console.log(JSON.stringify(found)));
