'use strict';

const { CheckFailed, check } = require('./lib/check.js');
const { Refused } = require('./lib/messages.js');
const { serve } = require('./lib/serve.js');

module.exports = { CheckFailed, Refused, check, serve };
