# Model-written. Facts only, in our own words: see README.md.
engagement_id: negative-freecook-website
currency: USD
unlisted: ask
receipt_threshold: null
