'use strict';

const { Refused } = require('./lib/messages.js');
const { serve } = require('./lib/serve.js');

module.exports = { Refused, serve };
