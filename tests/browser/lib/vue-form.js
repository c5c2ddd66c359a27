// A form whose every control has Vue's v-model, and which answers with Vue's state.

import { createApp } from "vue/dist/vue.esm-bundler.js";

createApp({
  data: () => ({
    state: { name: "", note: "", count: 1, gift: false, size: "s", tops: ["ham"], city: "Oslo", days: [] },
  }),
  template: `
    <form toolname="vue" tooldescription="Order" toolautosubmit @submit.prevent="$event.respondWith(state)">
      <input name="name" v-model="state.name">
      <textarea name="note" v-model.lazy="state.note"></textarea>
      <input name="count" type="number" v-model="state.count">
      <input name="gift" type="checkbox" v-model="state.gift">
      <input v-for="size in ['s', 'l']" name="size" type="radio" :value="size" v-model="state.size">
      <input v-for="top in ['ham', 'egg', 'kale']" name="tops" type="checkbox" :value="top" v-model="state.tops">
      <select name="city" v-model="state.city"><option>Oslo</option><option>Lima</option></select>
      <select name="days" multiple v-model="state.days"><option v-for="day in ['mon', 'tue', 'wed']">{{ day }}</option></select>
    </form>`,
}).mount("#vue");
