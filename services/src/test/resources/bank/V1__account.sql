create table account (id bigint primary key, balance int, changed timestamp(6) with time zone);
insert into account values (1, 0, '1999-01-01 00:00:00+00');
create sequence entry_seq increment by 50;
create table entry (id bigint primary key, amount int);
