create table orders (id varchar(40) primary key, cents bigint not null, status varchar(20) not null);

create sequence outbox_seq increment by 50;
create table outbox (id bigint primary key, order_id varchar(40) not null references orders, sent boolean not null);
