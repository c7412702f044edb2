CREATE DATABASE IF NOT EXISTS FIRN_DEMO COMMENT = 'Made-up sample data: a shop for mountain gear';

CREATE SCHEMA IF NOT EXISTS FIRN_DEMO.PUBLIC;

-- No statement reads another's table, which may be a user's own of the same name.
CREATE TABLE IF NOT EXISTS FIRN_DEMO.PUBLIC.PRODUCTS COMMENT = 'What the shop sells' AS
SELECT $1::INT AS product_id, $2::VARCHAR AS name, $3::VARCHAR AS category, $4::NUMBER(8, 2) AS price
FROM VALUES
    (1, 'Wool socks', 'Clothing', 18), (2, 'Headlamp', 'Camping', 45), (3, 'Fleece', 'Clothing', 79),
    (4, 'Trail shoes', 'Footwear', 129), (5, 'Harness', 'Climbing', 69), (6, 'Stove', 'Camping', 89),
    (7, 'Down jacket', 'Clothing', 249), (8, 'Rope', 'Climbing', 189), (9, 'Boots', 'Footwear', 279),
    (10, 'Ice axe', 'Climbing', 119), (11, 'Sleeping bag', 'Camping', 299), (12, 'Tent', 'Camping', 449);

CREATE TABLE IF NOT EXISTS FIRN_DEMO.PUBLIC.CUSTOMERS COMMENT = 'Who buys' AS
SELECT
    n + 1 AS customer_id,
    ['Ada', 'Bruno', 'Chiara', 'Dev', 'Elif', 'Finn', 'Greta', 'Hiro', 'Inès', 'Jonas', 'Kaia'][n % 11]::VARCHAR
        || ' ' || CHR(65 + n % 23) || '.' AS name,
    ['Switzerland', 'Canada', 'Norway', 'Japan', 'Austria', 'Chile', 'New Zealand', 'Nepal']
        [FLOOR(8 * POWER(place, 1.7))::INT]::VARCHAR AS country,
    CASE WHEN kind < 0.62 THEN 'Hiker' WHEN kind < 0.9 THEN 'Climber' ELSE 'Guide' END AS segment,
    DATEADD(DAY, -FLOOR(700 * age * age)::INT, '2023-12-31'::DATE) AS signed_up
FROM (
    SELECT SEQ4() AS n, UNIFORM(0, 9999, RANDOM(1)) / 1e4::FLOAT AS place,
        UNIFORM(0, 9999, RANDOM(2)) / 1e4::FLOAT AS kind, UNIFORM(0, 9999, RANDOM(3)) / 1e4::FLOAT AS age
    FROM TABLE(GENERATOR(ROWCOUNT => 2000)));

-- Sales grow and peak each winter, and the app overtakes the stores.
CREATE TABLE IF NOT EXISTS FIRN_DEMO.PUBLIC.ORDERS COMMENT = 'Two years of sales' AS
SELECT
    n + 1 AS order_id,
    DATEADD(DAY, FLOOR(731 * (elapsed - 0.028 * SIN(4 * PI() * elapsed)))::INT, '2024-01-01'::DATE) AS order_date,
    customer_id,
    product + 1 AS product_id,
    CASE WHEN way < 0.08 + 0.34 * elapsed THEN 'App' WHEN way < 0.58 + 0.24 * elapsed THEN 'Web' ELSE 'Store' END AS channel,
    quantity,
    (quantity * [18, 45, 79, 129, 69, 89, 249, 189, 279, 119, 299, 449][product]::INT)::NUMBER(10, 2) AS amount
FROM (
    SELECT SEQ4() AS n, (SQRT(1 + 5.25 * n / 100000::FLOAT) - 1) / 1.5 AS elapsed,
        UNIFORM(1, 2000, RANDOM(4)) AS customer_id,
        FLOOR(12 * POWER(UNIFORM(0, 9999, RANDOM(5)) / 1e4::FLOAT, 1.6))::INT AS product,
        1 + FLOOR(4 * POWER(UNIFORM(0, 9999, RANDOM(6)) / 1e4::FLOAT, 4))::INT AS quantity,
        UNIFORM(0, 9999, RANDOM(7)) / 1e4::FLOAT AS way
    FROM TABLE(GENERATOR(ROWCOUNT => 100000)));

-- Visits peak in the afternoon, and thin out from view to purchase.
CREATE TABLE IF NOT EXISTS FIRN_DEMO.PUBLIC.EVENTS COMMENT = 'A month of visits, as JSON' AS
SELECT
    n + 1 AS event_id,
    DATEADD(SECOND, (86400 * FLOOR(n * 31 / 30000) + second_of_day)::INT, '2025-12-01'::TIMESTAMP_NTZ) AS happened_at,
    OBJECT_CONSTRUCT(
        'type', CASE WHEN step < 55 THEN 'view' WHEN step < 78 THEN 'search' WHEN step < 93 THEN 'cart' ELSE 'purchase' END,
        'customer_id', customer_id,
        'device', OBJECT_CONSTRUCT(
            'os', ['iOS', 'Android', 'Windows', 'macOS', 'Linux'][FLOOR(5 * POWER(device, 1.5))::INT],
            'mobile', 5 * POWER(device, 1.5) < 2),
        'load_ms', ROUND(EXP(NORMAL(5.5, 0.4, RANDOM(8))))::INT,
        'items', IFF(step < 78, NULL, ARRAY_SLICE([
            OBJECT_CONSTRUCT('product_id', 1 + n % 5, 'quantity', 1 + n % 2),
            OBJECT_CONSTRUCT('product_id', 6 + n % 7, 'quantity', 1)], 0, IFF(n % 3 = 0, 2, 1)))
    )::VARIANT AS event
FROM (
    SELECT SEQ4() AS n, (86400 + NORMAL(54000, 15000, RANDOM(9))::INT) % 86400 AS second_of_day,
        UNIFORM(0, 99, RANDOM(10)) AS step, UNIFORM(1, 2000, RANDOM(11)) AS customer_id,
        UNIFORM(0, 9999, RANDOM(12)) / 1e4::FLOAT AS device
    FROM TABLE(GENERATOR(ROWCOUNT => 30000)));
