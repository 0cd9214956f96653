pir exact 1 release 3.3
{
    (%0) = "pd_op.feed" () {col:(Int32)0,name:"x",persistable:[false],stop_gradient:[false]} : () -> tensor<2x3xf32>
    (%1) = "pd_op.full_int_array" () {dtype:(pd_op.DataType)int64,place:(pd_op.Place)Place(cpu),stop_gradient:[true],value:[(Int64)1]} : () -> tensor<1xi64>
    (%2) = "pd_op.full" () {dtype:(pd_op.DataType)float32,place:(pd_op.Place)Place(cpu),shape:(pd_op.IntArray)[1],stop_gradient:[true],value:(Float)2} : () -> tensor<1xf32>
    (%3, %4) = "custom_op.gap" (%0, <<NULL VALUE>>, %1, %2) {eps:(Float)0.5,k:(Int64)3,keepdim:true,level:(Int32)7,mode:"max",persistable:[false,false],stop_gradient:[false,false]} : (tensor<2x3xf32>, <<NULL TYPE>>, tensor<1xi64>, tensor<1xf32>) -> tensor<2x3xf32>, <<NULL TYPE>>
    (%5) = "pd_op.fetch" (%3) {col:(Int32)0,name:"y"} : (tensor<2x3xf32>) -> tensor<2x3xf32>
}
