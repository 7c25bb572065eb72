"use strict";

module.exports = {
  baseUrl: "https://models.example.com/v1",
  apiKey: process.env.MODEL_API_KEY || "sk-xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
};
